package dev.berth.core.deploy;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Words;
import dev.berth.core.engine.OutOfHeap;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Runs an app's code on a throwaway thread, so that its thread-locals die with it and a hang has a time limit. */
final class TimedCall {
    private static final int POLL_MILLIS = 10;

    private final String generation;
    private final String verb;
    private final FutureTask<Boolean> task;

    @FunctionalInterface
    interface Work {
        void run() throws Exception;
    }

    /** Is asked again and again while the work runs, and throws to end the wait. */
    @FunctionalInterface
    interface Watch {
        void check() throws Refusal;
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
        run(limit, () -> {});
    }

    /** Where the wait ends early, the work is interrupted. */
    void run(Duration limit, Watch watch) throws Refusal {
        long end = System.nanoTime() + limit.toNanos();
        Thread thread = DaemonThreads.start("berth-" + verb + " " + generation, task);
        try {
            for (thread.join(POLL_MILLIS); thread.isAlive(); thread.join(POLL_MILLIS)) {
                watch.check();
                if (System.nanoTime() - end > 0) {
                    throw overdue(thread, limit);
                }
            }
            task.get();
        } catch (ExecutionException e) {
            if (verb.equals("start") && OutOfHeap.caused(e)) {
                throw new OutOfHeap();
            }
            throw e.getCause() instanceof Refusal refusal
                    ? refusal
                    : new Refusal("Its " + verb + " threw " + e.getCause() + ".", "Mend the app and drop it again.");
        } catch (InterruptedException e) {
            throw overdue(thread, limit);
        } finally {
            task.cancel(true);
        }
    }

    private Overdue overdue(Thread thread, Duration limit) {
        String place = Arrays.stream(thread.getStackTrace())
                .filter(frame -> generation.equals(frame.getClassLoaderName()))
                .findFirst()
                .map(frame -> " It was at " + frame.getClassName() + "." + frame.getMethodName() + "("
                        + frame.getFileName() + ":" + frame.getLineNumber() + ").")
                .orElse("");
        return new Overdue(
                "It did not " + verb + " within " + Words.time(limit) + "." + place,
                "Find what it waits for, or raise " + verb + "-time.");
    }
}
