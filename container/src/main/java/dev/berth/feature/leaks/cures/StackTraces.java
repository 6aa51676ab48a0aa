package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.ReferencePath;

/**
 * A stored exception holds every class that was on its stack. This replaces its internal backtrace with
 * StackTraceElements, which print the same and hold only names.
 */
final class StackTraces implements Cure {
    @Override
    public boolean cut(CureContext context, ReferencePath path, HeapWalk walk) {
        for (ReferencePath.Link link : path.links()) {
            if (link.is(Throwable.class, "backtrace") && link.holder() instanceof Throwable kept) {
                kept.setStackTrace(kept.getStackTrace());
                context.report("turning the stack trace of a kept " + DisplayNames.of(kept) + " into text", "");
                return link.redirect(null);
            }
        }
        return false;
    }
}
