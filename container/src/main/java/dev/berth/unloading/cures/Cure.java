package dev.berth.unloading.cures;

import dev.berth.unloading.heap.Trail;
import dev.berth.unloading.heap.Walk;

/** Removes one kind of reference. Both methods may run more than once for a loader. */
interface Cure {
    /** Looks in the places where this kind is known to be. It runs at every retirement, so finding nothing is quick. */
    default void apply(Patient patient) throws Exception {}

    /** Breaks a trail that a walk found, if it is of this kind, and tells whether it did. */
    default boolean cut(Patient patient, Trail trail, Walk walk) throws Exception {
        return false;
    }
}
