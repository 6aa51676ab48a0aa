package dev.berth.core.deploy;

import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.engine.StartFailure;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.verdict.Verdict;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The order in which one generation follows another: beside it where it can, and otherwise after it has stopped. */
final class Succession {
    private static final Duration VERDICT_TIME = Duration.ofSeconds(30);
    private static final int TRIES_ALONE = 3;

    private final String app;
    private final Parts parts;
    private final Generations generations;
    private @Nullable Failure failure;

    /** The latest start that failed, and what it depended on. */
    private record Failure(int generation, String snapshot, Settings settings, String shared) {}

    Succession(String app, Parts parts, Generations generations) {
        this.app = app;
        this.parts = parts;
        this.generations = generations;
    }

    /** If this throws, what served before still serves, or serves again. */
    void replace(Version version) throws Refusal {
        awaitRoom();
        boolean alone = generations.open().isEmpty() && generations.retired().isDone();
        if (!alone && version.settings().get(DeploySettings.STOP_FIRST)) {
            stopFirst(version);
            return;
        }
        try {
            start(version);
        } catch (StartFailure failed) {
            if (!failed.clash() || generations.last() == 1) {
                throw failed;
            }
            parts.outcomes().clashed(app, generations.last(), generations.servingName(), failed);
            stopFirst(version);
        }
    }

    /** Requests wait while one generation stops and the next starts. */
    private void stopFirst(Version version) throws Refusal {
        Version before = generations.servingVersion();
        try (Snapshot kept = before == null ? null : before.snapshot().share()) {
            generations.route.hold(parts.settings()
                    .get(DeploySettings.DRAIN_TIME)
                    .plus(parts.settings().get(DeploySettings.STOP_TIME))
                    .plus(version.settings().get(DeploySettings.START_TIME)));
            generations.retireServing();
            try {
                startAlone(version);
            } catch (Refusal failed) {
                if (before != null && kept != null) {
                    restore(new Version(kept, before.settings()));
                }
                throw failed;
            }
        }
    }

    private void restore(Version before) {
        Failure first = failure;
        try {
            startAlone(before);
        } catch (Refusal again) {
            Log.warn(app + "'s previous snapshot did not start again. "
                    + again.problem().what());
        }
        failure = first;
    }

    /**
     * A native library, or a lock or port that a generation never closed, is free only after its loader has unloaded,
     * and the JVM frees it on a thread of its own.
     */
    private void startAlone(Version version) throws Refusal {
        for (int tries = 1; ; tries++) {
            generations.retired().join();
            if (tries > 1) {
                awaitVerdicts();
            }
            try {
                start(version);
                return;
            } catch (StartFailure failed) {
                if (!failed.clash() || tries == TRIES_ALONE) {
                    throw failed;
                }
            }
        }
    }

    private void start(Version version) throws Refusal {
        String shared = parts.shared().currentName();
        try {
            generations.startAndSwitch(version);
            failure = null;
        } catch (Refusal refusal) {
            failure = new Failure(generations.last(), version.snapshot().id(), version.settings(), shared);
            throw refusal;
        }
    }

    /** Redeploys can come faster than loaders unload, and running out of Metaspace would break every app. */
    private void awaitRoom() {
        int classes = generations.servingClasses();
        BooleanSupplier shortOfRoom =
                () -> (!generations.retired().isDone() || parts.unloader().awaitsVerdicts())
                        && !parts.unloader().hasRoomFor(classes);
        if (shortOfRoom.getAsBoolean()) {
            Log.info(app + " waits for retired loaders to unload, since Metaspace is short");
            waitWhile(shortOfRoom);
        }
    }

    private void awaitVerdicts() {
        waitWhile(() -> parts.unloader().retired().stream()
                .anyMatch(each -> each.app().equals(app) && each.verdict() == Verdict.PENDING));
    }

    private static void waitWhile(BooleanSupplier condition) {
        long deadline = System.nanoTime() + VERDICT_TIME.toNanos();
        do {
            LockSupport.parkNanos(50_000_000);
        } while (System.nanoTime() - deadline < 0 && condition.getAsBoolean());
    }

    /** Whether the latest start failed with these settings and today's shared loader. */
    boolean failedWith(Settings settings) {
        return failure != null
                && failure.settings().sameAs(settings)
                && failure.shared().equals(parts.shared().currentName());
    }

    /** Whether starting this version would only repeat the latest failure. */
    boolean failedWith(Version version) {
        return failure != null && failure.snapshot().equals(version.snapshot().id()) && failedWith(version.settings());
    }

    /** The generation that failed to start, or 0. */
    int failed() {
        return failure == null ? 0 : failure.generation();
    }

    void forgetFailure() {
        failure = null;
    }
}
