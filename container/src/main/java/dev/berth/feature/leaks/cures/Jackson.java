package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.ReferencePath;

/**
 * Flushes the serializers of an ObjectMapper in lib/. It keeps a read-only copy of its cache, which is not a Map, so
 * single entries cannot be evicted.
 */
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
