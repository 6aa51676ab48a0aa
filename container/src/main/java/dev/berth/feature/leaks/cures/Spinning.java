package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.Jdk;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Field;

/**
 * A loop that keeps its interrupt set and carries on can never wait again, and would take a core from every other app.
 * Such a thread has the interrupt withdrawn.
 */
final class Spinning {
    /** A thread that interrupts itself again has the flag set for only part of each turn. */
    private static final int TRIES = 20_000;

    private Spinning() {}

    static void calm(CureContext patient, Thread thread) throws InterruptedException, IllegalAccessException {
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        long used = clock.getThreadCpuTime(thread.getId());
        if (thread.getState() != Thread.State.RUNNABLE
                || !patient.await(
                        patient.time().dividedBy(10),
                        () -> used < 0 || clock.getThreadCpuTime(thread.getId()) > used)) {
            return;
        }
        Field flag = Jdk.field(Thread.class, "interrupted");
        for (int round = 0; round < 100; round++) {
            for (int i = 0; i < TRIES; i++) {
                flag.setBoolean(thread, false);
            }
            Thread.sleep(5);
            if (!thread.isInterrupted() && !isComputing(thread)) {
                return;
            }
        }
        // It was at real work, and may yet look at the flag.
        thread.interrupt();
    }

    /** A thread that waits for a socket counts as runnable, but is in native code. */
    static boolean isComputing(Thread thread) {
        if (thread.getState() != Thread.State.RUNNABLE) {
            return false;
        }
        StackTraceElement[] stack = thread.getStackTrace();
        return stack.length > 0
                && !(stack[0].isNativeMethod()
                        && stack[0].getClassName().startsWith("sun.nio.")
                        && stack[0].getMethodName().matches("accept0?|wait|poll|read0|receive0"));
    }
}
