package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.ReferencePath;

/** Removes one kind of reference to a retired loader. Both methods may run more than once for a loader. */
interface Cure {
    /**
     * Looks in the places where this kind of leak is known to occur. It runs at every retirement, so it must be quick
     * when there is nothing to find.
     */
    default void apply(CureContext context) throws Exception {}

    /** Breaks a path to the loader that a heap walk found, if it is of this kind, and returns whether it did. */
    default boolean cut(CureContext context, ReferencePath path, HeapWalk walk) throws Exception {
        return false;
    }
}
