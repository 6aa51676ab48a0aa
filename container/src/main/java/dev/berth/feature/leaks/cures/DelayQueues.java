package dev.berth.feature.leaks.cures;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledFuture;

/**
 * Since Java 25, the common pool's delayed tasks are in a local variable of its scheduler thread. Only that thread can
 * read its own locals, and CompletableFuture's delayed executor is a way to run code on it.
 */
final class DelayQueues {
    static final String SCHEDULER = "java.util.concurrent.DelayScheduler";

    private DelayQueues() {}

    static List<Object> tasksOf(CureContext context, Thread scheduler) throws Exception {
        if (!HeapWalk.same(Jdk.get(ForkJoinPool.commonPool(), "delayScheduler"), scheduler)) {
            return List.of();
        }
        Class<?> frames = Class.forName("java.lang.LiveStackFrame");
        StackWalker walker = (StackWalker) Objects.requireNonNull(Jdk.call(frames, "getStackWalker"));
        CompletableFuture<List<Object>> tasks = CompletableFuture.supplyAsync(
                () -> locals(walker), CompletableFuture.delayedExecutor(1, NANOSECONDS, Runnable::run));
        return context.await(context.time(), tasks::isDone) ? tasks.join() : List.of();
    }

    static boolean repeats(ScheduledFuture<?> task) {
        try {
            return Jdk.field(task.getClass(), "nextDelay").getLong(task) != 0;
        } catch (IllegalAccessException | UnsupportedOperationException notTheJdks) {
            return false;
        }
    }

    private static List<Object> locals(StackWalker walker) {
        List<Object> tasks = new ArrayList<>();
        walker.forEach(frame -> {
            if (frame.getClassName().equals(SCHEDULER) && Jdk.call(frame, "getLocals") instanceof Object[] locals) {
                for (Object local : locals) {
                    if (local instanceof ScheduledFuture<?>[] heap) {
                        Arrays.stream(heap).filter(Objects::nonNull).forEach(tasks::add);
                    }
                }
            }
        });
        return tasks;
    }
}
