package dev.berth.core.config;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What Berth's own threads do about an Error: they go on, or else Berth ends. It never stays up without them. */
public final class Faults {
    private static final long PAUSE_NANOS = 1_000_000_000;
    private static final int MOST_FAILURES_IN_A_ROW = 60;

    private static volatile @Nullable String fatal;

    private Faults() {}

    /** Runs a loop again whenever it throws. Nothing here may need the heap, which may be what has run out. */
    public static Runnable restarting(Runnable loop) {
        String hopeless = "one of its own threads has failed " + MOST_FAILURES_IN_A_ROW + " times in a row";
        return () -> {
            for (int failures = 1; ; failures++) {
                long began = System.nanoTime();
                try {
                    loop.run();
                    return;
                } catch (Throwable fault) {
                    failures = System.nanoTime() - began > 30 * PAUSE_NANOS ? 1 : failures;
                    if (failures == MOST_FAILURES_IN_A_ROW) {
                        giveUp(hopeless);
                    }
                    survive(fault);
                    LockSupport.parkNanos(PAUSE_NANOS);
                }
            }
        };
    }

    /** Logs a fault after which this thread goes on, and never throws. */
    public static void survive(Throwable fault) {
        try {
            check(fault);
            Log.warn(Thread.currentThread().getName() + " failed, and goes on: " + fault);
        } catch (Throwable noHeapForTheLog) {
            // The watchdog ends Berth if that lasts.
        }
    }

    /** A class whose initialiser has failed, for lack of heap or otherwise, stays unusable until the JVM ends. */
    public static void check(Throwable fault) {
        if (fault instanceof NoClassDefFoundError
                && String.valueOf(fault.getMessage())
                        .matches(
                                "Could not initialize class (?:dev\\.berth|org\\.eclipse\\.jetty|java|jdk|sun)\\..*")) {
            giveUp("it can no longer use a class that it needs: " + fault);
        }
    }

    /** Has Berth end. The text completes "Berth ends, since". */
    public static void giveUp(String why) {
        if (fatal == null) {
            fatal = why;
        }
    }

    /** Why Berth must end, if it must. */
    public static @Nullable String fatal() {
        return fatal;
    }
}
