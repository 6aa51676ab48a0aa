package dev.berth.feature.leaks.cures;

import dev.berth.core.config.Words;
import dev.berth.feature.leaks.heap.Jdk;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TimerTask;

/**
 * Cancels the app's timers as Timer.cancel would. It works on the timer's thread, since the Timer object may already
 * have been collected.
 */
final class Timers implements Cure {
    /** The value of TimerTask.SCHEDULED, which is not public. */
    private static final int SCHEDULED = 1;

    @Override
    public void apply(CureContext context) throws Exception {
        for (ThreadSet timer : context.ownThreadSets()) {
            if (timer.isTimer() && context.memory.markHandled(timer.executorOrThread())) {
                stop(context, timer);
            }
        }
    }

    private static void stop(CureContext context, ThreadSet timer) throws Exception {
        Thread thread = timer.first();
        Object queue = Jdk.require(thread, "queue");
        long soon = System.currentTimeMillis() + context.time().toMillis();
        tasks(thread).stream().filter(Timers::repeats).forEach(TimerTask::cancel);
        context.await(context.time(), () -> tasks(thread).stream().noneMatch(task -> isDueOnce(task, soon)));
        long dropped;
        synchronized (queue) {
            dropped = tasks(thread).stream()
                    .filter(task -> isDueOnce(task, Long.MAX_VALUE))
                    .count();
            Jdk.field(thread.getClass(), "newTasksMayBeScheduled").setBoolean(thread, false);
            Jdk.call(queue, "clear");
            queue.notifyAll();
        }
        if (!context.await(context.time(), timer::hasEnded)) {
            thread.interrupt();
        }
        // The JDK's cleaner holds the ended thread, and so its context class loader, while the Timer exists.
        thread.setContextClassLoader(null);
        context.report(
                "stopping timer " + timer.name() + ", which the app left running"
                        + (dropped == 0 ? "" : ", and dropping " + Words.count(dropped, "task")),
                "Call Timer.cancel in contextDestroyed.");
    }

    static List<TimerTask> tasks(Thread timer) {
        Object queue = Jdk.require(timer, "queue");
        synchronized (queue) {
            return Arrays.stream((TimerTask[]) Jdk.require(queue, "queue"))
                    .filter(Objects::nonNull)
                    .toList();
        }
    }

    /** Whether this is a one-time task that is due by the given time, and has neither run nor been cancelled. */
    static boolean isDueOnce(TimerTask task, long time) {
        return !repeats(task) && readLong(task, "state") == SCHEDULED && readLong(task, "nextExecutionTime") <= time;
    }

    static boolean repeats(TimerTask task) {
        return readLong(task, "period") != 0;
    }

    private static long readLong(TimerTask task, String field) {
        try {
            return Jdk.field(TimerTask.class, field).getLong(task);
        } catch (IllegalAccessException e) {
            throw new UnsupportedOperationException(e.getMessage(), e);
        }
    }
}
