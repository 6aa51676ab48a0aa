package dev.berth.core.deploy;

import dev.berth.core.config.DaemonThreads;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Runs a few jobs at a time, since a thousand apps that start at once only get in each other's way. A job that takes
 * long stops counting, so that a slow app delays no other.
 */
final class DeployExecutor implements Executor {
    private static final long TURN_MILLIS = 200;

    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private int free = Runtime.getRuntime().availableProcessors() + 1;

    @Override
    public synchronized void execute(Runnable job) {
        waiting.add(job);
        startWaiting();
    }

    private synchronized void endTurn() {
        free++;
        startWaiting();
    }

    private void startWaiting() {
        for (; free > 0 && !waiting.isEmpty(); free--) {
            Runnable job = waiting.remove();
            CompletableFuture<Boolean> turn = new CompletableFuture<>();
            var unused = turn.completeOnTimeout(false, TURN_MILLIS, TimeUnit.MILLISECONDS)
                    .thenRun(this::endTurn);
            DaemonThreads.start("berth-deploy", () -> {
                try {
                    job.run();
                } finally {
                    turn.complete(true);
                }
            });
        }
    }
}
