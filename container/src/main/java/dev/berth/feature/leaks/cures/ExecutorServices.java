package dev.berth.feature.leaks.cures;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.berth.core.config.Words;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ThreadPoolExecutor;

/** Lets the app's executors finish their queues, shuts them down, and only then interrupts what still runs. */
final class ExecutorServices implements Cure {
    private record Pool(ThreadSet threadSet, ExecutorService executor, boolean leftRunning) {}

    @Override
    public void apply(CureContext context) throws InterruptedException {
        List<Pool> pools = context.ownThreadSets().stream()
                .filter(threadSet -> threadSet.executorOrThread() instanceof ExecutorService
                        && context.memory.markHandled(threadSet.executorOrThread()))
                .map(threadSet -> new Pool(
                        threadSet,
                        (ExecutorService) threadSet.executorOrThread(),
                        !((ExecutorService) threadSet.executorOrThread()).isShutdown()))
                .toList();
        pools.forEach(pool -> cancelRepeating(pool.executor()));
        // None is shut down before all are idle, since the tasks of one may hand work to another.
        boolean idle = awaitIdle(context, pools);
        List<Pool> stopping = pools.stream().filter(ExecutorServices::shutDown).toList();
        Duration timeout = idle ? context.time() : context.time().dividedBy(10);
        long end = System.nanoTime() + timeout.toNanos();
        context.await(timeout, () -> stopping.stream().allMatch(pool -> isDone(pool, end)));
        stopping.forEach(pool -> finish(context, pool));
        context.await(
                context.time().dividedBy(5),
                () -> stopping.stream().allMatch(pool -> pool.threadSet().hasEnded()));
    }

    private static void cancelRepeating(ExecutorService executor) {
        for (Runnable task : queue(executor)) {
            if (task instanceof RunnableScheduledFuture<?> future && future.isPeriodic()) {
                future.cancel(false);
            }
        }
    }

    /** Waits until all pools are idle: for cure-time, and up to twice more while their backlog keeps shrinking. */
    private static boolean awaitIdle(CureContext context, List<Pool> pools) throws InterruptedException {
        for (int round = 0; round < 3; round++) {
            long before = backlog(pools);
            if (context.await(context.time(), () -> areIdle(pools))) {
                return true;
            }
            if (backlog(pools) >= before) {
                break;
            }
        }
        return false;
    }

    /**
     * A task on its way from the queue to a thread counts as neither queued nor active. To close that race, the backlog
     * is counted again once no thread is seen to be runnable.
     */
    private static boolean areIdle(List<Pool> pools) {
        return backlog(pools) == 0
                && pools.stream().noneMatch(ExecutorServices::mayBeTakingTask)
                && backlog(pools) == 0;
    }

    private static boolean mayBeTakingTask(Pool pool) {
        return pool.executor() instanceof ThreadPoolExecutor
                && pool.threadSet().threads().stream().anyMatch(thread -> thread.getState() == Thread.State.RUNNABLE);
    }

    private static long backlog(List<Pool> pools) {
        long tasks = 0;
        for (Pool each : pools) {
            if (each.executor() instanceof ThreadPoolExecutor pool) {
                tasks += countDue(pool, 0) + pool.getActiveCount();
            } else if (each.executor() instanceof ForkJoinPool pool) {
                tasks += pool.getQueuedSubmissionCount() + pool.getQueuedTaskCount() + pool.getActiveThreadCount();
            }
        }
        return tasks;
    }

    /** An executor may refuse, as Netty's global one does. It then ends by itself, or the verdict shows it. */
    private static boolean shutDown(Pool pool) {
        try {
            pool.executor().shutdown();
            return true;
        } catch (RuntimeException e) {
            return false;
        }
    }

    private static boolean isDone(Pool pool, long end) {
        return pool.executor().isTerminated()
                || (pool.executor() instanceof ThreadPoolExecutor threads && hasOnlyTasksDueAfter(threads, end));
    }

    /** Such a pool will not terminate in time, so there is no point in waiting for it. */
    private static boolean hasOnlyTasksDueAfter(ThreadPoolExecutor pool, long end) {
        return !pool.getQueue().isEmpty() && countDue(pool, end - System.nanoTime()) + pool.getActiveCount() == 0;
    }

    private static void finish(CureContext context, Pool pool) {
        ExecutorService executor = pool.executor();
        long running = executor instanceof ThreadPoolExecutor threads ? threads.getActiveCount() : 0;
        long dropped = 0;
        if (executor instanceof ForkJoinPool forkJoin) {
            running = forkJoin.getActiveThreadCount();
            dropped = forkJoin.getQueuedSubmissionCount() + forkJoin.getQueuedTaskCount();
        }
        dropped += executor.isTerminated() ? 0 : executor.shutdownNow().size();
        String suffix = ", which the app left running"
                + (running == 0 ? "" : ", interrupting " + Words.count(running, "task"))
                + (dropped == 0 ? "" : ", and dropping " + Words.count(dropped, "queued task"));
        String advice =
                "Shut each executor down in contextDestroyed, or close whatever made it, and await its termination.";
        if (dropped > 0) {
            // Work that is lost is told whether or not the threads end.
            context.report(
                    "shutting down the executor of thread " + pool.threadSet().name() + suffix, advice);
        } else if (pool.leftRunning() || running > 0) {
            context.reportOnceEnded(List.of(pool.threadSet().first()), "shutting down the executor of", suffix, advice);
        }
    }

    /** How many queued tasks are due within so many nanoseconds. */
    private static long countDue(ThreadPoolExecutor pool, long nanos) {
        if (!(pool.getQueue().peek() instanceof Delayed)) {
            return pool.getQueue().size();
        }
        return queue(pool).stream()
                .filter(task -> task instanceof Delayed delayed && delayed.getDelay(NANOSECONDS) <= nanos)
                .count();
    }

    private static List<Runnable> queue(ExecutorService executor) {
        return executor instanceof ThreadPoolExecutor pool ? List.copyOf(pool.getQueue()) : List.of();
    }
}
