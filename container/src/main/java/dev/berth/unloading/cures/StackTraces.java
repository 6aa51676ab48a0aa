package dev.berth.unloading.cures;

import dev.berth.unloading.heap.Names;
import dev.berth.unloading.heap.Trail;
import dev.berth.unloading.heap.Walk;

/** An exception that someone keeps holds every class that was on its stack. As text, its trace reads the same. */
final class StackTraces implements Cure {
    @Override
    public boolean cut(Patient patient, Trail trail, Walk walk) {
        for (Trail.Link link : trail.links()) {
            if (link.is(Throwable.class, "backtrace") && link.holder() instanceof Throwable kept) {
                kept.setStackTrace(kept.getStackTrace());
                patient.report("turning the stack trace of a kept " + Names.of(kept) + " into text", "");
                return link.redirect(null);
            }
        }
        return false;
    }
}
