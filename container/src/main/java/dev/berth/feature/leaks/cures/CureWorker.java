package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LiveThreads;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The task of a cure thread. It runs the queued cures in turn, until none is left or it is abandoned. */
final class CureWorker implements Runnable {
    private final Queue<CureContext> remaining;
    private final Consumer<CureContext> action;
    private volatile @Nullable CureContext current;
    private boolean abandoned;

    CureWorker(Queue<CureContext> remaining, Consumer<CureContext> action) {
        this.remaining = remaining;
        this.action = action;
    }

    static boolean isCureThread(Thread thread) {
        return LiveThreads.task(thread) instanceof CureWorker;
    }

    @Override
    public void run() {
        for (CureContext context = takeNext(); context != null; context = takeNext()) {
            // If the cure hangs in the app's code, the verdict shows this name.
            Thread.currentThread().setName("berth-cure-" + context.cureName);
            action.accept(context);
            resetThread();
        }
    }

    /** The context of the cure that is running, or null before the first and after the last. */
    @Nullable
    CureContext current() {
        return current;
    }

    /** Makes this cure the worker's last. Returns false if it has just finished after all, and the worker moved on. */
    synchronized boolean abandonAt(CureContext hung) {
        abandoned = HeapWalk.same(current, hung);
        return abandoned;
    }

    private synchronized @Nullable CureContext takeNext() {
        current = abandoned ? null : remaining.poll();
        return current;
    }

    /**
     * Undoes what the app's code, called by a cure, may have done to this thread. Otherwise an interrupt would fail the
     * next cure that waits, and a thread-local would be reported as a leak of the app's.
     */
    private static void resetThread() {
        Thread thread = Thread.currentThread();
        Thread.interrupted();
        thread.setContextClassLoader(CureWorker.class.getClassLoader());
        for (String field : LiveThreads.THREAD_LOCAL_FIELDS) {
            if (Jdk.get(thread, field) != null) {
                Jdk.set(thread, field, null);
            }
        }
    }
}
