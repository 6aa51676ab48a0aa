package dev.berth.core.deploy;

import dev.berth.core.config.Log;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Words;
import dev.berth.core.history.Traffic;
import dev.berth.core.snapshot.KeptReleases;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Rolls a new release back if it fails within a given time. Only jobs of the app's queue call it. */
final class ReleaseWatch {
    private final String app;
    private final CommandQueue queue;
    private final Generations generations;
    private final KeptReleases kept;
    private final Rollback rollback;
    private @Nullable Watch watch;

    interface Rollback {
        void to(String release) throws Refusal;
    }

    /**
     * @param replaced the other release that served until this one came, if one did
     * @param outcome empty where the release has lasted
     */
    record Watch(
            String release, @Nullable String replaced, Duration time, CompletableFuture<Optional<Problem>> outcome) {}

    ReleaseWatch(String app, CommandQueue queue, Generations generations, KeptReleases kept, Rollback rollback) {
        this.app = app;
        this.queue = queue;
        this.generations = generations;
        this.kept = kept;
        this.rollback = rollback;
        generations.journal.onFailing(() -> queue.submit(this::rollBackIfFailing));
    }

    /** Call this after each command that was not refused. A watch goes on where its release is only restarted. */
    void beginIfWanted(Task task, Version serving, Optional<String> releaseBefore) {
        String release = kept.current().orElse("");
        Optional<String> other = releaseBefore.filter(before -> !before.equals(release));
        boolean isNew = serving.isFromOutside() && (releaseBefore.isEmpty() || other.isPresent());
        Duration asked = task.upload() == null ? null : task.upload().watch();
        Duration time =
                asked != null ? asked : isNew ? serving.settings().get(DeploySettings.WATCH_TIME) : Duration.ZERO;
        if (time.isZero()) {
            return;
        }
        Watch begun = new Watch(
                release, other.orElse(watch == null ? null : watch.replaced()), time, new CompletableFuture<>());
        end(new Problem("It was deployed again before its watch ended.", ""));
        watch = begun;
        Log.info(generations.servingName() + " is watched for " + Words.time(time));
        CompletableFuture.delayedExecutor(time.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> queue.submit(() -> timeIsUp(begun)));
    }

    Optional<Watch> current() {
        return Optional.ofNullable(watch);
    }

    /** Call this after each command. */
    void endIfReplaced() {
        if (watch != null
                && (generations.serving() == null
                        || !watch.release().equals(kept.current().orElse("")))) {
            end(new Problem(
                    "The release was replaced or stopped before its watch ended.",
                    "berth history " + app + " shows how."));
        }
    }

    void end(@Nullable Problem problem) {
        if (watch != null) {
            watch.outcome().complete(Optional.ofNullable(problem));
            watch = null;
        }
    }

    private void timeIsUp(Watch begun) {
        if (begun.equals(watch)) {
            rollBackIfFailing();
        }
        if (begun.equals(watch)) {
            end(
                    isBrokenWithNothingBetter(begun)
                            ? new Problem(
                                    generations.servingName()
                                            + " fails most of its requests. It stays, since it replaced no better release.",
                                    errorsAdvice())
                            : null);
        }
    }

    /** A first release, or a fix for one that was failing, is no worse than its predecessor and still has not worked. */
    private boolean isBrokenWithNothingBetter(Watch ended) {
        return generations.journal.traffic().map(Traffic::mostlyErrors).orElse(false)
                && (ended.replaced() == null
                        || generations.journal.entries().stream()
                                .anyMatch(entry -> entry.outcome().equals("failing")
                                        && Objects.equals(entry.snapshot(), ended.replaced())));
    }

    private void rollBackIfFailing() {
        Watch failed = watch;
        String evidence = generations.journal.traffic().map(Traffic::failing).orElse(null);
        if (failed == null || evidence == null) {
            return;
        }
        watch = null;
        String name = generations.servingName();
        String result = "It could not be rolled back.";
        try {
            if (failed.replaced() == null) {
                throw new Refusal("It replaced no other release.", "");
            }
            Log.warn(name + " is rolled back, since it is failing while it is watched");
            rollback.to(failed.replaced());
            result = "It was rolled back, and " + generations.servingName() + " serves"
                    + generations
                            .journal
                            .current()
                            .map(now -> " " + now.describeRelease())
                            .orElse("") + ".";
        } catch (Refusal refusal) {
            result += " " + refusal.problem().what();
            Log.warn(name + " is still failing. " + result);
        } finally {
            failed.outcome()
                    .complete(Optional.of(
                            new Problem(name + " is failing: " + evidence + ". " + result, errorsAdvice())));
        }
    }

    private String errorsAdvice() {
        return "berth status " + app + " shows the errors.";
    }
}
