package dev.berth.core.deploy;

import dev.berth.core.config.Refusal;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** The work on one app, one job after another. It has a thread only while a job runs. */
final class CommandQueue {
    private final Executor executor;
    private CompletableFuture<?> tail = CompletableFuture.completedFuture(null);

    @FunctionalInterface
    interface Job {
        void run() throws Refusal;
    }

    CommandQueue(Executor executor) {
        this.executor = executor;
    }

    /** Does not wait. A refusal ends the job quietly, since whoever threw it has told the log. */
    void submit(Job job) {
        var unused = add(job);
    }

    /** Waits for the job, and throws its refusal. */
    void call(Job job) throws Refusal {
        Optional<Refusal> refusal = add(job).join();
        if (refusal.isPresent()) {
            throw refusal.get();
        }
    }

    /** The result completes when the job has ended, with its refusal if it had one. */
    synchronized CompletableFuture<Optional<Refusal>> add(Job job) {
        CompletableFuture<Optional<Refusal>> result = tail.handleAsync((earlier, failure) -> run(job), executor);
        tail = result;
        return result;
    }

    private static Optional<Refusal> run(Job job) {
        try {
            job.run();
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.of(refusal);
        } catch (RuntimeException | Error fault) {
            return Optional.of(Refusal.ofFault(fault));
        }
    }
}
