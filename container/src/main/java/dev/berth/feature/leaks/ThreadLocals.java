package dev.berth.feature.leaks;

import dev.berth.feature.leaks.heap.Jdk;
import java.lang.reflect.Field;

/** Lets a pool thread forget what apps left on it. */
final class ThreadLocals {
    private static final Field PLAIN = Jdk.field(Thread.class, "threadLocals");
    private static final Field INHERITABLE = Jdk.field(Thread.class, "inheritableThreadLocals");

    private ThreadLocals() {}

    /** Drops every thread-local of the calling thread, which must be between two jobs. */
    static void dropOwn() {
        try {
            PLAIN.set(Thread.currentThread(), null);
            INHERITABLE.set(Thread.currentThread(), null);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
