package dev.berth.feature.leaks.cures;

import dev.berth.core.config.Agent;
import dev.berth.core.config.Words;
import dev.berth.feature.leaks.heap.Jdk;
import java.beans.Introspector;
import java.lang.reflect.Method;

/** Flushes the app's classes, and no others, from the caches of java.beans. */
final class BeanInfos implements Cure {
    @Override
    public void apply(CureContext context) {
        Object beanContext = Jdk.inUse("java.beans.ThreadGroupContext")
                .map(type -> Jdk.call(type, "getContext"))
                .orElse(null);
        if (beanContext == null) {
            return;
        }
        Method cached = Jdk.method(beanContext.getClass(), "getBeanInfo", Object.class);
        int flushed = 0;
        for (Class<?> type : Agent.instrumentation().getInitiatedClasses(context.scope.loader())) {
            if (context.scope.owns(type)) {
                flushed += Jdk.invoke(cached, beanContext, type) == null ? 0 : 1;
                Introspector.flushFromCaches(type);
            }
        }
        if (flushed > 0) {
            context.report(
                    "flushing " + Words.count(flushed, "class") + " from the Introspector's cache",
                    "Call Introspector.flushCaches in contextDestroyed.");
        }
    }
}
