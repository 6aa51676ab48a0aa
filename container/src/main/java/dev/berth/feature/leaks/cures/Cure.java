package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.ReferencePath;

/** Removes one kind of reference. Both methods may run more than once for a loader. */
interface Cure {
    /** Looks in the places where this kind is known to be. It runs at every retirement, so finding nothing is quick. */
    default void apply(CureContext context) throws Exception {}

    /** Breaks a trail that a walk found, if it is of this kind, and tells whether it did. */
    default boolean cut(CureContext context, ReferencePath path, HeapWalk walk) throws Exception {
        return false;
    }
}
