package dev.berth.feature.leaks.cures;

import dev.berth.core.config.Agent;
import dev.berth.core.config.Words;
import dev.berth.feature.leaks.heap.Jdk;
import java.beans.Introspector;
import java.lang.reflect.Method;

/** Flushes the generation's classes, and no others, from the caches of java.beans. */
final class BeanInfos implements Cure {
    @Override
    public void apply(CureContext patient) {
        Object context = Jdk.inUse("java.beans.ThreadGroupContext")
                .map(type -> Jdk.call(type, "getContext"))
                .orElse(null);
        if (context == null) {
            return;
        }
        Method cached = Jdk.method(context.getClass(), "getBeanInfo", Object.class);
        int flushed = 0;
        for (Class<?> type : Agent.instrumentation().getInitiatedClasses(patient.owner.loader())) {
            if (patient.owner.owns(type)) {
                flushed += Jdk.invoke(cached, context, type) == null ? 0 : 1;
                Introspector.flushFromCaches(type);
            }
        }
        if (flushed > 0) {
            patient.report(
                    "flushing " + Words.count(flushed, "class") + " from the Introspector's cache",
                    "Call Introspector.flushCaches in contextDestroyed.");
        }
    }
}
