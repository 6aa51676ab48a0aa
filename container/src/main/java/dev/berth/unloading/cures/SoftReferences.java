package dev.berth.unloading.cures;

import dev.berth.unloading.heap.Names;
import dev.berth.unloading.heap.Trail;
import dev.berth.unloading.heap.Walk;
import java.lang.ref.Reference;

/** Does early what the collector may do at any time, and otherwise does only when memory runs short. */
final class SoftReferences implements Cure {
    @Override
    public boolean cut(Patient patient, Trail trail, Walk walk) {
        Trail.Link soft = trail.isSoft() ? trail.last(Trail.Link::isSoft).orElse(null) : null;
        if (soft == null) {
            return false;
        }
        ((Reference<?>) soft.holder()).enqueue();
        String place = trail.root() instanceof Thread ? "a thread" : Names.of(trail.root());
        patient.report("clearing a soft reference that " + place + " kept", "");
        return true;
    }
}
