package dev.berth.core.deploy;

import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.config.Words;
import dev.berth.core.history.Attempt;
import dev.berth.core.history.Cause;
import dev.berth.core.loading.SharedLoader;
import dev.berth.core.verdict.Verdicts;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The order in which one generation of an app follows another, and the evidence from which that order is chosen. */
final class Redeployer {
    private static final Duration LONGEST_WAIT_FOR_VERDICTS = Duration.ofSeconds(30);

    /** For a wait that is only a precaution, and during which requests may be held. */
    private static final Duration SHORT_WAIT_FOR_VERDICTS = Duration.ofSeconds(5);

    private static final int TRIES_ALONE = 3;

    private final String app;
    private final Generations generations;
    private final Settings server;
    private final SharedLoaders sharedLoaders;
    private final Verdicts verdicts;
    private volatile @Nullable String order;

    Redeployer(String app, Generations generations, Settings server, SharedLoaders sharedLoaders, Verdicts verdicts) {
        this.app = app;
        this.generations = generations;
        this.server = server;
        this.sharedLoaders = sharedLoaders;
        this.verdicts = verdicts;
    }

    /**
     * The redeploy. If this throws, the version that served before still serves, or serves again.
     *
     * <pre>
     * overlap      prepare, start new, switch; the old one then drains and stops on its own thread
     * stop first   prepare, check, preload, let slow requests end, hold requests, stop old, start new, switch
     * </pre>
     *
     * @param superseded whether a newer change is waiting, for which the start is cancelled
     */
    void replace(@Nullable Version previous, Version next, BooleanSupplier superseded) throws Refusal {
        awaitRoomInMetaspace();
        String reason = reasonToStopFirst(next);
        if (reason == null) {
            try {
                announce("beside %s", isSetTo("false", next) ? "stop-first is false" : "that claims nothing");
                awaitUnloadingIfNeeded();
                generations.startAndSwitch(next, true, order, superseded, prepared -> {});
                prepareNextLoader(previous, next, true);
                return;
            } catch (FailedStart failed) {
                if (failed.clash == null || failed.isCancelled()) {
                    throw failed;
                }
                Log.info(app + "#" + failed.generation + " cannot start yet. "
                        + failed.problem().what());
                reason = app + "#" + failed.generation + " was denied " + failed.clash;
                awaitRetiring(next);
            }
        }
        announce("after %s stops", reason);
        // The new version may fail on a change of lib/, so the previous one must be able to return to its own jars.
        SharedLoader kept = sharedLoaders.acquire((previous == null ? next : previous).sharedLoader());
        try {
            startAlone(next, superseded);
            prepareNextLoader(previous, next, false);
        } catch (Refusal refusal) {
            if (previous != null && generations.servingName() == null && !generations.shutdown.isDone()) {
                startAgain(previous);
            }
            throw refusal;
        } finally {
            sharedLoaders.release(kept);
        }
    }

    private void prepareNextLoader(@Nullable Version previous, Version serving, boolean overlap) {
        if (previous != null) {
            generations.prepareNextLoader(previous, serving, overlap);
        }
    }

    /** Null where the new generation may overlap. If not, no generation is left but the one that serves. */
    private @Nullable String reasonToStopFirst(Version next) {
        // Not even stop-first=false asks for an overlap with a generation that was refused.
        boolean refusedHasClaim = generations.all().stream()
                .anyMatch(each ->
                        !each.hasServed() && each.claim(next.sharedLoader()).isPresent());
        if (generations.anyRetiring()
                && (generations.all().isEmpty()
                        || refusedHasClaim
                        || findReason(next).isPresent())) {
            awaitRetiring(next);
        }
        return findReason(next).orElse(null);
    }

    private Optional<String> findReason(Version next) {
        Optional<String> clash = generations.servingClash().map(what -> "that was denied " + what);
        if (clash.isPresent() || generations.all().isEmpty() || isSetTo("false", next)) {
            return clash;
        }
        if (isSetTo("true", next)) {
            return Optional.of("stop-first is true");
        }
        return generations.all().stream()
                .flatMap(each -> each.claim(next.sharedLoader()).stream())
                .findFirst()
                .map(claim -> "that " + claim);
    }

    /** A clash is tried again once the other loaders have unloaded, which frees what they never closed. */
    private void startAlone(Version version, BooleanSupplier superseded) throws Refusal {
        for (int tries = 1; ; tries++) {
            try {
                generations.startAndSwitch(
                        version,
                        false,
                        generations.servingName() == null ? null : order,
                        superseded,
                        prepared -> stopServing(prepared, version, superseded));
                return;
            } catch (FailedStart failed) {
                if (failed.clash == null || failed.isCancelled() || tries == TRIES_ALONE) {
                    throw failed;
                }
            }
            generations.retired().join();
            awaitVerdictsWhile(() -> verdicts.anyLeaving(app), LONGEST_WAIT_FOR_VERDICTS);
        }
    }

    private void stopServing(Generation prepared, Version version, BooleanSupplier superseded) throws Refusal {
        if (generations.servingName() != null) {
            prepared.checkAndPreload(generations.classesInUse());
            windDown(version, superseded);
            generations.retireServing();
        }
        generations.retired().join();
        awaitUnloadingIfNeeded();
    }

    private void windDown(Version next, BooleanSupplier superseded) throws Refusal {
        Duration drainTime = server.get(DeploySettings.DRAIN_TIME);
        Duration stopTime = server.get(DeploySettings.STOP_TIME);
        BooleanSupplier cancelled = () -> generations.shutdown.isDone() || superseded.getAsBoolean();
        if (!Objects.requireNonNull(generations.serving())
                .windDown(drainTime, longestHold(next), stopTime, cancelled)) {
            throw generations.shutdown.isDone() ? new Refusal(Policy.STOPPING) : new StartWatch.Cancelled();
        }
    }

    private void startAgain(Version previous) {
        generations.retired().join();
        try {
            startAlone(previous.withAttempt(Attempt.of(Cause.FALLBACK)), () -> false);
        } catch (Refusal refusal) {
            Log.warn(app + "'s previous snapshot did not start again. "
                    + refusal.problem().what());
        }
    }

    /** Waits for the generations that drain. One that serves goes on doing so. */
    private void awaitRetiring(Version next) {
        if (generations.servingName() == null) {
            generations.route.hold(longestHold(next));
        }
        generations.all().stream()
                .filter(each -> !each.name().equals(generations.servingName()) && each.requestCount() > 0)
                .forEach(each -> Log.info(generations.nextName() + " waits for " + each.name() + " to drain "
                        + Words.count(each.requestCount(), "request")));
        generations.retired().join();
    }

    /** Two drain times for the wind-down, and then a stop and a start each for the new version and the previous one. */
    private Duration longestHold(Version next) {
        return server.get(DeploySettings.DRAIN_TIME)
                .plus(server.get(DeploySettings.STOP_TIME))
                .plus(next.settings().get(DeploySettings.START_TIME))
                .multipliedBy(2);
    }

    private static boolean isSetTo(String value, Version version) {
        return version.settings().get(DeploySettings.STOP_FIRST).equals(value);
    }

    private void announce(String when, String reason) {
        String serving = generations.servingName();
        String line = serving == null
                ? null
                : generations.nextName() + " starts " + when.replace("%s", serving) + ", since " + reason;
        order = line;
        if (line != null) {
            Log.info(line);
        }
    }

    /** The order of the latest redeploy, and why, as the log has it. */
    @Nullable
    String order() {
        return order;
    }

    private void awaitUnloadingIfNeeded() {
        awaitVerdictsWhile(generations::anyMustUnload, SHORT_WAIT_FOR_VERDICTS);
    }

    /** Redeploys can come faster than loaders unload, and running out of Metaspace would break every app. */
    private void awaitRoomInMetaspace() {
        int classes = Optional.ofNullable(generations.serving())
                .map(now -> now.loader.classCount())
                .orElse(0);
        BooleanSupplier isShort =
                () -> (verdicts.anyLeaving(app) || verdicts.anyPending()) && !verdicts.hasRoomFor(classes);
        if (isShort.getAsBoolean()) {
            Log.info(app + " waits for retired loaders to unload, since Metaspace is short");
            awaitVerdictsWhile(isShort, LONGEST_WAIT_FOR_VERDICTS);
        }
    }

    private void awaitVerdictsWhile(BooleanSupplier condition, Duration limit) {
        CompletableFuture<?> verdict = verdicts.nextVerdict();
        if (condition.getAsBoolean()) {
            if (generations.servingName() == null) {
                verdicts.hurry();
            }
            CompletableFuture<?> giveUp =
                    generations.shutdown.copy().completeOnTimeout(null, limit.toMillis(), TimeUnit.MILLISECONDS);
            do {
                CompletableFuture.anyOf(verdict, giveUp).join();
                verdict = verdicts.nextVerdict();
            } while (condition.getAsBoolean() && !giveUp.isDone());
        }
    }
}
