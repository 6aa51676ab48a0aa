package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.lang.ref.Reference;

/** Clears a soft reference on the path. The collector may do that at any time, but may wait until memory is short. */
final class SoftReferences implements Cure {
    @Override
    public boolean cut(CureContext context, ReferencePath path, HeapWalk walk) {
        ReferencePath.Link soft =
                path.isSoft() ? path.last(ReferencePath.Link::isSoft).orElse(null) : null;
        if (soft == null) {
            return false;
        }
        ((Reference<?>) soft.holder()).enqueue();
        String place = path.root() instanceof Thread ? "a thread" : DisplayNames.of(path.root());
        context.report("clearing a soft reference that " + place + " kept", "");
        return true;
    }
}
