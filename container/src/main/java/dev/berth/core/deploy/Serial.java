package dev.berth.core.deploy;

import dev.berth.core.config.Refusal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.slf4j.LoggerFactory;

/** The work on one app, one job after another. */
final class Serial {
    private final Executor turns;
    private CompletableFuture<?> tail = CompletableFuture.completedFuture(null);
    private volatile boolean closed;

    @FunctionalInterface
    interface Job {
        void run() throws Refusal;
    }

    Serial(Executor turns) {
        this.turns = turns;
    }

    /** A refusal ends the job quietly: whoever throws it has told the log. */
    void later(Job job) {
        var unused = add(job);
    }

    /** Waits for the job, and throws its refusal. */
    void now(Job job) throws Refusal {
        try {
            add(job).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Refusal refusal) {
                throw refusal;
            }
            throw e;
        }
    }

    /** Refuses the jobs that have not begun, and runs this one last. */
    synchronized CompletableFuture<?> close(Runnable last) {
        closed = true;
        return tail.thenRunAsync(last, turns);
    }

    private synchronized CompletableFuture<Void> add(Job job) {
        CompletableFuture<Void> result = tail.thenRunAsync(() -> run(job), turns);
        tail = result.handle((nothing, failure) -> true);
        return result;
    }

    private void run(Job job) {
        try {
            if (closed) {
                throw new Refusal("Berth is stopping.", "");
            }
            job.run();
        } catch (Refusal refusal) {
            throw new CompletionException(refusal);
        } catch (RuntimeException | Error fault) {
            LoggerFactory.getLogger("berth").error("a deployment failed inside Berth", fault);
            throw new CompletionException(new Refusal("Berth itself failed: " + fault + ".", "See its log."));
        }
    }
}
