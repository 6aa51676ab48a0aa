package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.NearbyObjects;
import dev.berth.feature.leaks.heap.ReferencePath;
import dev.berth.feature.leaks.heap.StaticField;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;

/** Removes the class transformers that the app has registered with a Java agent's Instrumentation. */
final class Transformers implements Cure {
    /** The second is spelled so in the JDK. */
    private static final List<String> MANAGERS = List.of("mTransformerManager", "mRetransfomableTransformerManager");

    /** The JVM holds each Instrumentation natively, so one that only the app's fields refer to is on no path. */
    @Override
    public void apply(CureContext context) {
        if (context.hasSurvivedACollection()) {
            for (StaticField field : StaticField.allOf(context.scope.loader(), any -> true)) {
                if (field.value() instanceof Instrumentation agent) {
                    removeOwn(context, agent);
                }
            }
        }
    }

    @Override
    public boolean cut(CureContext context, ReferencePath path, HeapWalk walk) {
        for (Object each : path.objects()) {
            if (each instanceof Instrumentation agent) {
                removeOwn(context, agent);
                return !path.isIntact();
            }
        }
        return false;
    }

    private static void removeOwn(CureContext context, Instrumentation agent) {
        List<String> names = new ArrayList<>();
        for (String field : Jdk.defines(agent.getClass()) ? MANAGERS : List.<String>of()) {
            Object manager = Jdk.get(agent, field);
            for (Object entry :
                    manager == null ? List.of() : NearbyObjects.heldBy(Jdk.require(manager, "mTransformerList"))) {
                if (Jdk.get(entry, "mTransformer") instanceof ClassFileTransformer transformer
                        && context.scope.owns(transformer)
                        && agent.removeTransformer(transformer)) {
                    names.add(DisplayNames.of(transformer));
                }
            }
        }
        context.report(
                "removing",
                "class transformer",
                names,
                "",
                "Call Instrumentation.removeTransformer in contextDestroyed.");
    }
}
