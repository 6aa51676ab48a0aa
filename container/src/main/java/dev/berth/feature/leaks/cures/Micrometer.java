package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.util.Collection;
import java.util.List;

/** A registry in lib/ keeps the app's gauges under their names, and would go on reading the retired code. */
final class Micrometer implements Cure {
    private static final String PACKAGE = "io.micrometer.core.instrument.";

    @Override
    public boolean cut(CureContext patient, ReferencePath trail, HeapWalk walk) {
        List<Object> objects = trail.objects();
        Object registry = objects.stream()
                .filter(each -> is(each, "MeterRegistry"))
                .findFirst()
                .orElse(null);
        if (registry == null || patient.owner.owns(registry)) {
            return false;
        }
        Object meter = objects.stream()
                .filter(each -> is(each, "AbstractMeter"))
                .findFirst()
                .orElse(null);
        if (meter != null) {
            Jdk.call(registry, "remove", Jdk.call(meter, "getId"));
        } else if (is(registry, "composite.CompositeMeterRegistry")
                && is(trail.end(), "MeterRegistry")
                && Jdk.call(registry, "getRegistries") instanceof Collection<?> members
                && members.contains(trail.end())) {
            Jdk.call(registry, "remove", trail.end());
        } else {
            return false;
        }
        patient.report(
                "removing the app's meters from a shared Micrometer registry",
                "Call MeterRegistry.remove in contextDestroyed.");
        return true;
    }

    private static boolean is(Object object, String name) {
        for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(PACKAGE + name)) {
                return true;
            }
        }
        return false;
    }
}
