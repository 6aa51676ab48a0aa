package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.util.Collection;
import java.util.List;

/** Removes the app's meters from a registry in lib/, which would hold them and go on calling the retired code. */
final class Micrometer implements Cure {
    private static final String PACKAGE = "io.micrometer.core.instrument.";

    @Override
    public boolean cut(CureContext context, ReferencePath path, HeapWalk walk) {
        List<Object> objects = path.objects();
        Object registry = objects.stream()
                .filter(each -> isInstance(each, "MeterRegistry"))
                .findFirst()
                .orElse(null);
        if (registry == null || context.scope.owns(registry)) {
            return false;
        }
        Object meter = objects.stream()
                .filter(each -> isInstance(each, "AbstractMeter"))
                .findFirst()
                .orElse(null);
        if (meter != null) {
            Jdk.call(registry, "remove", Jdk.call(meter, "getId"));
        } else if (isInstance(registry, "composite.CompositeMeterRegistry")
                && isInstance(path.end(), "MeterRegistry")
                && Jdk.call(registry, "getRegistries") instanceof Collection<?> members
                && members.contains(path.end())) {
            Jdk.call(registry, "remove", path.end());
        } else {
            return false;
        }
        context.report(
                "removing the app's meters from a shared Micrometer registry",
                "Call MeterRegistry.remove in contextDestroyed.");
        return true;
    }

    private static boolean isInstance(Object object, String name) {
        for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(PACKAGE + name)) {
                return true;
            }
        }
        return false;
    }
}
