package dev.berth.unloading;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lets a pool thread forget what apps left on it. */
public final class ThreadLocals {
    private ThreadLocals() {}

    /** Drops every thread-local of the calling thread, which must be between two jobs. */
    public static void dropOwn() {
        Agent.instrumentation()
                .redefineModule(
                        Thread.class.getModule(),
                        Set.of(),
                        Map.of(),
                        Map.of("java.lang", Set.of(ThreadLocals.class.getModule())),
                        Set.of(),
                        Map.of());
        try {
            for (String name : List.of("threadLocals", "inheritableThreadLocals")) {
                var field = Thread.class.getDeclaredField(name);
                field.setAccessible(true);
                field.set(Thread.currentThread(), null);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
