package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.NearbyObjects;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Map;

/**
 * A method handle caches the result of its last asType call, which refers to the classes in that type. The JDK adapts
 * its own static handles in this way whenever a record's equals, hashCode or toString first runs.
 */
final class MethodHandleCaches implements Cure {
    private static final List<String> CACHES = List.of("asTypeCache", "asTypeSoftCache");
    private static final String ACTION = "clearing a method handle's cache in the JDK";

    @Override
    public void apply(CureContext context) {
        Jdk.inUse("java.lang.runtime.ObjectMethods").ifPresent(type -> {
            for (Object each : NearbyObjects.of(
                    NearbyObjects.heldBy(type).toArray(),
                    200,
                    part -> part instanceof Object[] || part instanceof Map || part instanceof Map.Entry)) {
                if (each instanceof MethodHandle handle) {
                    clear(context, handle);
                }
            }
        });
    }

    @Override
    public boolean cut(CureContext context, ReferencePath path, HeapWalk walk) {
        boolean cut = path.last(link -> CACHES.stream().anyMatch(cache -> link.is(MethodHandle.class, cache)))
                .filter(link -> link.redirect(null))
                .isPresent();
        if (cut) {
            context.report(ACTION, "");
        }
        return cut;
    }

    private static void clear(CureContext context, MethodHandle handle) {
        for (String cache : CACHES) {
            Object held = Jdk.has(handle, cache) ? Jdk.get(handle, cache) : null;
            Object cached = held instanceof Reference ? Jdk.get(held, "referent") : held;
            if (cached instanceof MethodHandle adapted
                    && (context.scope.owns(adapted.type().returnType())
                            || adapted.type().parameterList().stream().anyMatch(context.scope::owns))) {
                Jdk.set(handle, cache, null);
                context.report(ACTION, "");
            }
        }
    }
}
