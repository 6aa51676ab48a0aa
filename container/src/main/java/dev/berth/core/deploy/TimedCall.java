package dev.berth.core.deploy;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Words;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs an app's code on a throwaway thread, so that its thread-locals die with it and a hang has a time limit. */
final class TimedCall {
    private final String generation;
    private final String verb;
    private final FutureTask<Boolean> task;

    @FunctionalInterface
    interface Work {
        void run() throws Exception;
    }

    /** The work did not end in time. It has been interrupted, but may still be running. */
    static final class Overdue extends Refusal {
        Overdue(String what, String action) {
            super(what, action);
        }
    }

    /** The verb is "start" or "stop", which is also how the setting for its time limit begins. */
    TimedCall(String generation, String verb, Work work) {
        this.generation = generation;
        this.verb = verb;
        this.task = new FutureTask<>(() -> {
            work.run();
            return true;
        });
    }

    /** Does the work and waits for it. */
    void run(Duration limit) throws Refusal {
        Thread thread = DaemonThreads.start("berth-" + verb + " " + generation, task);
        try {
            task.get(limit.toNanos(), TimeUnit.NANOSECONDS);
            thread.join();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Refusal refusal
                    ? refusal
                    : new Refusal("Its " + verb + " threw " + e.getCause() + ".", "Mend the app and drop it again.");
        } catch (CancellationException e) {
            throw new Refusal(Policy.STOPPING);
        } catch (TimeoutException | InterruptedException e) {
            String place = Arrays.stream(thread.getStackTrace())
                    .filter(frame -> generation.equals(frame.getClassLoaderName()))
                    .findFirst()
                    .map(frame -> " It was at " + frame + ".")
                    .orElse("");
            abandon();
            throw new Overdue(
                    "It did not " + verb + " within " + Words.time(limit) + "." + place,
                    "Find what it waits for, or raise " + verb + "-time.");
        }
    }

    /** Interrupts the work, unless it has ended, and ends the wait for it. */
    void abandon() {
        task.cancel(true);
    }
}
