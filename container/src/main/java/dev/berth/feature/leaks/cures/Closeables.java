package dev.berth.feature.leaks.cures;

import dev.berth.core.config.DaemonThreads;
import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.ThreadOrigin;
import dev.berth.feature.leaks.heap.ThreadOrigin.Kept;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;

/**
 * Closes an object that the app keeps in a static field, where its threads are still running. That comes before any
 * interrupt, since a client's own close also sends what it has buffered.
 */
final class Closeables implements Cure {
    @Override
    public void apply(CureContext context) throws InterruptedException {
        List<Thread> threads = context.ownThreadSets().stream()
                .flatMap(set -> set.threads().stream())
                .toList();
        if (threads.isEmpty()) {
            return;
        }
        for (Kept kept : ThreadOrigin.keptBy(context.scope)) {
            if (kept.value() instanceof AutoCloseable closeable
                    && !(closeable instanceof ExecutorService)
                    && context.memory.markHandled(closeable)) {
                List<Thread> its = threads.stream()
                        .filter(thread ->
                                thread.isAlive() && new ThreadOrigin(context.scope, thread).mayComeFrom(closeable))
                        .toList();
                // The app may have closed it a moment ago.
                if (!context.await(
                                context.time().dividedBy(10), () -> its.stream().noneMatch(Thread::isAlive))
                        && !context.mayCloseSharedPart(closeable)) {
                    close(context, kept, closeable, its);
                }
            }
        }
    }

    private static void close(CureContext context, Kept kept, AutoCloseable closeable, List<Thread> threads)
            throws InterruptedException {
        Thread closer = DaemonThreads.start("berth-cure-closeables", new FutureTask<>(() -> {
            Thread.currentThread().setContextClassLoader(context.scope.loader());
            closeable.close();
            return true;
        }));
        context.await(context.time(), () -> !closer.isAlive());
        closer.interrupt();
        if (context.await(context.time().dividedBy(5), () -> !threads.stream().allMatch(Thread::isAlive))) {
            context.report("closing the " + DisplayNames.of(closeable) + " in " + kept.field(), kept.advice());
        }
    }
}
