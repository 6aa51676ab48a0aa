package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.ReferencePath;

/** A mapper in lib/ keeps a read-only copy of its serializers, which is no Map and can only be flushed whole. */
final class Jackson implements Cure {
    @Override
    public boolean cut(CureContext context, ReferencePath path, HeapWalk walk) {
        for (Object each : path.objects()) {
            if (!context.scope.owns(each) && DisplayNames.of(each).endsWith("jackson.databind.ser.SerializerCache")) {
                Jdk.call(each, "flush");
                context.report(
                        "flushing the serializers of a shared Jackson mapper",
                        "Give the app an ObjectMapper of its own.");
                return true;
            }
        }
        return false;
    }
}
