package dev.berth.core.deploy;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.loading.SharedLoader;
import dev.berth.core.routing.Route;
import dev.berth.core.routing.Router;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.verdict.Verdicts;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One app's generations, and the order in which one follows another. Only jobs of the app's queue change them. A method
 * that waits for a loader to unload must have no {@link Generation} in a local variable, since that would hold it.
 */
final class Redeployer {
    private static final Duration LONGEST_WAIT_FOR_VERDICTS = Duration.ofSeconds(30);
    private static final int START_GRACE_SECONDS = 5;
    private static final int TRIES_ALONE = 3;

    private final String app;
    private final Route route;
    private final Settings server;
    private final Router router;
    private final GenerationFactory factory;
    private final Verdicts verdicts;
    private final EventLog log;

    /** The generations that start, serve or drain, by number. */
    private final Map<Integer, Generation> generations = new ConcurrentSkipListMap<>();

    private final Map<Integer, CompletableFuture<Void>> retiring = new ConcurrentHashMap<>();
    private final CompletableFuture<Void> shutdown = new CompletableFuture<>();
    private volatile @Nullable Generation serving;
    private int lastNumber;

    Redeployer(String app, Settings server, Router router, GenerationFactory factory, Verdicts verdicts, EventLog log) {
        this.app = app;
        this.route = new Route(app);
        this.server = server;
        this.router = router;
        this.factory = factory;
        this.verdicts = verdicts;
        this.log = log;
    }

    /**
     * The redeploy. If this throws, the version that served before still serves, or serves again.
     *
     * <pre>
     * overlap      prepare, start new, switch; the old one then drains and stops on its own thread
     * stop first   hold requests, drain and stop old, prepare, start new, switch
     * </pre>
     */
    void replace(@Nullable Version previous, Version next) throws Refusal {
        awaitRoomInMetaspace();

        boolean isAlone = generations.isEmpty() && retiring.isEmpty();
        if (isAlone || !next.settings().get(DeploySettings.STOP_FIRST)) {
            try {
                startAndSwitch(next);
                return;
            } catch (FailedStart failed) {
                if (!failed.isClash() || failed.generation == 1) {
                    throw failed;
                }
                log.clashed(app, servingName(), failed);
            }
        }

        route.hold(server.get(DeploySettings.DRAIN_TIME)
                .plus(server.get(DeploySettings.STOP_TIME))
                .plus(next.settings().get(DeploySettings.START_TIME)));
        // The new version may fail on a change of lib/, so the previous one must be able to return to its own jars.
        SharedLoader kept = factory.sharedLoaders().acquire((previous == null ? next : previous).sharedLoader());
        try {
            retireServing();
            Optional<Refusal> refusal = startAlone(next);
            if (refusal.isEmpty()) {
                return;
            }
            if (previous != null && !shutdown.isDone()) {
                startAlone(previous)
                        .ifPresent(again -> Log.warn(app + "'s previous snapshot did not start again. "
                                + again.problem().what()));
            }
            throw refusal.get();
        } finally {
            factory.sharedLoaders().release(kept);
        }
    }

    private void startAndSwitch(Version version) throws Refusal {
        refuseIfShuttingDown();
        long began = System.nanoTime();
        int number = ++lastNumber;
        UndoStack undo = new UndoStack(app + "#" + number);
        Generation next;
        try {
            next = factory.prepare(app, number, version, route, undo, () -> generations.remove(number));
            generations.put(number, next);
            refuseIfShuttingDown();
            next.start();
            next.switchTo();
        } catch (Refusal | RuntimeException | Error thrown) {
            retire(number, undo);
            throw new FailedStart(
                    number, version, thrown instanceof Refusal refusal ? refusal : Refusal.ofFault(thrown));
        }
        Generation old = serving;
        serving = next;
        try {
            log.serving(app, next, old, Duration.ofNanos(System.nanoTime() - began));
        } finally {
            if (old != null) {
                retire(old.number, old.undo);
            }
        }
    }

    /**
     * Starts once every other generation has stopped. A native library, or a lock or port that one of them never closed,
     * is free only when its loader has unloaded, so a clash is tried again after the verdicts.
     */
    private Optional<Refusal> startAlone(Version version) {
        for (int tries = 1; ; tries++) {
            retired().join();
            if (tries > 1) {
                awaitVerdictsWhile(() -> verdicts.anyLeaving(app));
            }
            try {
                startAndSwitch(version);
                return Optional.empty();
            } catch (Refusal refusal) {
                if (tries == TRIES_ALONE || !(refusal instanceof FailedStart failed && failed.isClash())) {
                    return Optional.of(refusal);
                }
            }
        }
    }

    /** Call this after the route has turned away from the serving generation. */
    void retireServing() {
        Generation old = serving;
        serving = null;
        if (old != null) {
            retire(old.number, old.undo);
        }
    }

    /** The thread gets only the stack, so that it holds nothing of the generation by the time that the cures run. */
    private void retire(int number, UndoStack undo) {
        Optional.ofNullable(generations.get(number)).ifPresent(Generation::markDraining);
        CompletableFuture<Void> done = new CompletableFuture<>();
        retiring.put(number, done);
        DaemonThreads.start("berth-retire " + app + "#" + number, () -> {
            try {
                undo.unwind();
            } finally {
                retiring.remove(number);
                done.complete(null);
            }
        });
    }

    /** Completes once each generation that is retiring now has stopped, and its loader and root are closed. */
    CompletableFuture<Void> retired() {
        return CompletableFuture.allOf(retiring.values().toArray(CompletableFuture<?>[]::new));
    }

    /** Redeploys can come faster than loaders unload, and running out of Metaspace would break every app. */
    private void awaitRoomInMetaspace() {
        int classes =
                Optional.ofNullable(serving).map(now -> now.loader.classCount()).orElse(0);
        BooleanSupplier isShort =
                () -> (verdicts.anyLeaving(app) || verdicts.anyPending()) && !verdicts.hasRoomFor(classes);
        if (isShort.getAsBoolean()) {
            Log.info(app + " waits for retired loaders to unload, since Metaspace is short");
            awaitVerdictsWhile(isShort);
        }
    }

    private void awaitVerdictsWhile(BooleanSupplier condition) {
        CompletableFuture<?> giveUp =
                shutdown.copy().completeOnTimeout(null, LONGEST_WAIT_FOR_VERDICTS.toMillis(), TimeUnit.MILLISECONDS);
        CompletableFuture<?> verdict = verdicts.nextVerdict();
        while (condition.getAsBoolean() && !giveUp.isDone()) {
            CompletableFuture.anyOf(verdict, giveUp).join();
            verdict = verdicts.nextVerdict();
        }
    }

    /** For the shutdown. A start that is under way gets a few more seconds. */
    void stopStarting() {
        shutdown.complete(null);
        CompletableFuture.delayedExecutor(START_GRACE_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(() -> generations.values().forEach(Generation::abandonStart));
    }

    private void refuseIfShuttingDown() throws Refusal {
        if (shutdown.isDone()) {
            throw new Refusal(Policy.STOPPING);
        }
    }

    void showPages(Snapshot edited) throws Refusal {
        Objects.requireNonNull(serving).showPages(edited);
    }

    void addRoute() {
        holdRequests();
        router.add(route);
    }

    void removeRoute() {
        router.remove(route);
    }

    /** For an app that has no generation to answer them yet. */
    void holdRequests() {
        route.hold(server.get(DeploySettings.HOLD_TIME));
    }

    void refuseRequests() {
        route.refuse();
    }

    @Nullable
    Generation serving() {
        return serving;
    }

    @Nullable
    String servingName() {
        Generation now = serving;
        return now == null ? null : now.name();
    }

    /** Null where none serves. */
    @Nullable
    String servingSharedLoader() {
        Generation now = serving;
        return now == null ? null : now.loader.shared().getName();
    }

    List<Generation> generations() {
        return List.copyOf(generations.values());
    }
}
