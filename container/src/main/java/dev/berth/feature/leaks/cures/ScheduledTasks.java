package dev.berth.feature.leaks.cures;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.berth.core.config.Words;
import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.Jdk;
import java.util.List;
import java.util.TimerTask;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;

/** Takes the app's tasks off timers and executors that belong to the JDK, to lib/ or to another app. */
final class ScheduledTasks implements Cure {
    @Override
    public void apply(CureContext context) throws Exception {
        for (ThreadSet set : ThreadSet.all()) {
            if (context.isOwn(set.first())) {
                continue;
            }
            int dropped = 0;
            if (set.isTimer()) {
                dropped = fromTimer(context, set.first());
            } else if (set.executorOrThread() instanceof ThreadPoolExecutor pool) {
                dropped = fromExecutor(context, pool);
            } else if (DisplayNames.of(set.first()).equals(DelayQueues.SCHEDULER)) {
                dropped = cancel(context, DelayQueues.tasksOf(context, set.first()))
                        .size();
            }
            if (dropped > 0) {
                context.report(
                        "cancelling " + Words.count(dropped, "task") + " that the app left on the shared thread "
                                + set.name(),
                        "Cancel scheduled tasks in contextDestroyed, or close whatever scheduled them.");
            }
        }
    }

    private static int fromTimer(CureContext context, Thread timer) throws InterruptedException {
        Supplier<List<TimerTask>> own =
                () -> Timers.tasks(timer).stream().filter(context.scope::owns).toList();
        if (own.get().isEmpty()) {
            return 0;
        }
        long soon = System.currentTimeMillis() + context.time().toMillis();
        context.await(context.time(), () -> own.get().stream().noneMatch(task -> Timers.isDueOnce(task, soon)));
        int dropped = (int) own.get().stream().filter(TimerTask::cancel).count();
        Object queue = Jdk.require(timer, "queue");
        synchronized (queue) {
            // This does what Timer.purge does, for the app's tasks alone. The queue's binary heap starts at index 1.
            for (int i = Timers.tasks(timer).size(); i > 0; i--) {
                if (context.scope.owns(Jdk.call(queue, "get", i))) {
                    Jdk.call(queue, "quickRemove", i);
                }
            }
            Jdk.call(queue, "heapify");
            queue.notifyAll();
        }
        return dropped;
    }

    /** Cancels only scheduled tasks. An ordinary queued task is left to run, and is waited for. */
    private static int fromExecutor(CureContext context, ThreadPoolExecutor pool) throws InterruptedException {
        List<Runnable> own = List.copyOf(pool.getQueue()).stream()
                .filter(context.scope::wraps)
                .toList();
        List<ScheduledFuture<?>> dropped = cancel(context, own);
        dropped.forEach(task -> pool.remove((Runnable) task));
        context.await(context.time(), () -> own.stream().noneMatch(pool.getQueue()::contains));
        return dropped.size();
    }

    /** Cancels tasks that repeat or are far off, and waits for the rest to run while the loader is still open. */
    private static List<ScheduledFuture<?>> cancel(CureContext context, List<?> tasks) throws InterruptedException {
        List<ScheduledFuture<?>> own = tasks.stream()
                .filter(task -> task instanceof ScheduledFuture && context.scope.wraps(task))
                .<ScheduledFuture<?>>map(task -> (ScheduledFuture<?>) task)
                .toList();
        List<ScheduledFuture<?>> dropped = own.stream()
                .filter(task -> repeats(task)
                        || task.getDelay(NANOSECONDS) > context.time().toNanos())
                .filter(task -> task.cancel(false))
                .toList();
        context.await(context.time(), () -> own.stream().allMatch(ScheduledFuture::isDone));
        return dropped;
    }

    private static boolean repeats(ScheduledFuture<?> task) {
        return task instanceof RunnableScheduledFuture<?> future ? future.isPeriodic() : DelayQueues.repeats(task);
    }
}
