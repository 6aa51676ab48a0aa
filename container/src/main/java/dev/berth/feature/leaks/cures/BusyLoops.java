package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.Jdk;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Field;

/**
 * Withdraws an interrupt that only makes a thread spin. In a loop that catches InterruptedException, sets the flag
 * again and carries on, every later wait fails at once, and the thread takes a core from the other apps.
 */
final class BusyLoops {
    /** Clearing the flag races with the thread, which has it set for only part of each iteration. */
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
        // The thread never came to wait, so it is doing real work and may yet check the flag.
        thread.interrupt();
    }

    /** Whether the thread is using the CPU. One that is blocked on a socket is RUNNABLE too, but in native code. */
    static boolean isComputing(Thread thread) {
        if (thread.getState() != Thread.State.RUNNABLE) {
            return false;
        }
        StackTraceElement[] stack = thread.getStackTrace();
        return stack.length > 0 && !isBlockingIo(stack[0]);
    }

    private static boolean isBlockingIo(StackTraceElement frame) {
        return frame.isNativeMethod()
                && frame.getClassName().startsWith("sun.nio.")
                && frame.getMethodName().matches("accept0?|wait|poll|read0|receive0");
    }
}
