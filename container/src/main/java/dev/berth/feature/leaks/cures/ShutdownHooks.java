package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LiveThreads;
import java.util.List;
import java.util.Map;

/** Runs the app's shutdown hooks now, since the app will be gone by the time that the JVM exits. */
final class ShutdownHooks implements Cure {
    @Override
    public void apply(CureContext context) throws InterruptedException {
        List<Thread> hooks = registered().stream()
                .filter(hook -> context.scope.owns(hook) || context.scope.wraps(LiveThreads.task(hook)))
                .filter(ShutdownHooks::remove)
                .toList();
        hooks.forEach(Thread::start);
        context.await(context.time(), () -> hooks.stream().noneMatch(Thread::isAlive));
        context.report(
                "running",
                "shutdown hook",
                hooks.stream().map(DisplayNames::quoted).toList(),
                "",
                "Do that work in contextDestroyed, or remove the hook there with Runtime.removeShutdownHook.");
    }

    static List<Thread> registered() {
        Class<?> registry = Jdk.inUse("java.lang.ApplicationShutdownHooks").orElse(null);
        if (registry == null) {
            return List.of();
        }
        synchronized (registry) {
            return Jdk.get(registry, "hooks") instanceof Map<?, ?> hooks
                    ? hooks.keySet().stream().map(Thread.class::cast).toList()
                    : List.of();
        }
    }

    private static boolean remove(Thread hook) {
        try {
            return Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException theJvmRunsItItself) {
            return false;
        }
    }
}
