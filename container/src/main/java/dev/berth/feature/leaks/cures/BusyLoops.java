package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.Jdk;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Field;

/**
 * A loop that keeps its interrupt set and carries on can never wait again, and would take a core from every other app.
 * Such a thread has the interrupt withdrawn.
 */
final class BusyLoops {
    /** A thread that interrupts itself again has the flag set for only part of each turn. */
    private static final int CLEARS_PER_ROUND = 20_000;

    private BusyLoops() {}

    static void withdrawInterrupt(CureContext context, Thread thread)
            throws InterruptedException, IllegalAccessException {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long cpuTime = threads.getThreadCpuTime(thread.getId());
        if (thread.getState() != Thread.State.RUNNABLE
                || !context.await(
                        context.time().dividedBy(10),
                        () -> cpuTime < 0 || threads.getThreadCpuTime(thread.getId()) > cpuTime)) {
            return;
        }
        Field flag = Jdk.field(Thread.class, "interrupted");
        for (int round = 0; round < 100; round++) {
            for (int i = 0; i < CLEARS_PER_ROUND; i++) {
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
