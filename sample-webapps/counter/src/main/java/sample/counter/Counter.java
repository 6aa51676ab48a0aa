package sample.counter;

import java.util.concurrent.atomic.AtomicLong;

/** A library for lib/. Its class exists once, so every app and every generation sees the same count. */
public final class Counter {
    private static final AtomicLong COUNT = new AtomicLong();

    private Counter() {}

    public static long next() {
        return COUNT.incrementAndGet();
    }
}
