package dev.berth.core.deploy;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Refusal;
import dev.berth.core.engine.OutOfHeap;
import dev.berth.core.extension.Journal;
import dev.berth.core.history.Build;
import dev.berth.core.history.Cause;
import dev.berth.core.history.HistoryEntry;
import dev.berth.core.routing.Route;
import dev.berth.core.snapshot.Snapshot;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One app's generations and its route. Only jobs of the app's queue change them. A method that waits for a loader to
 * unload must have no {@link Generation} of that loader in a local variable, since that would hold it.
 */
final class Generations {
    final Route route;
    final Journal journal;
    final CompletableFuture<Void> shutdown = new CompletableFuture<>();
    private final String app;
    private final GenerationFactory factory;
    private final EventLog log;

    /** The generations that start, serve or drain, by number. */
    private final Map<Integer, Generation> running = new ConcurrentSkipListMap<>();

    private final Map<Integer, CompletableFuture<Void>> retiring = new ConcurrentHashMap<>();
    private final Map<Integer, ReportedClaims> reported = new HashMap<>();
    private volatile Runnable clashListener = () -> {};
    private volatile @Nullable Generation serving;
    private int lastNumber;

    /** A step in the life of a generation that has not served yet. */
    @FunctionalInterface
    interface BeforeStart {
        void run(Generation next) throws Refusal;
    }

    Generations(String app, GenerationFactory factory, Journal journal, EventLog log) {
        this.app = app;
        this.journal = journal;
        this.route = new Route(app);
        this.factory = factory;
        this.log = log;
    }

    /** Prepares a generation, starts it and switches to it. The one that served until then retires. */
    void startAndSwitch(
            Version version,
            boolean overlap,
            @Nullable String order,
            BooleanSupplier superseded,
            BeforeStart beforeStart)
            throws Refusal {
        refuseIfShuttingDown();
        int number = nextNumber();
        lastNumber = number;
        journal.starting(number, version.attempt(), version.snapshot(), order);
        UndoStack undo = new UndoStack(app + "#" + number);
        ReportedClaims claims = new ReportedClaims(this::reportClash);
        reported.put(number, claims);
        Generation next;
        long began = System.nanoTime();
        try {
            next = factory.prepare(app, number, version, overlap, route, undo, claims, () -> running.remove(number));
            running.put(number, next);
            long prepared = System.nanoTime();
            beforeStart.run(next);
            began += System.nanoTime() - prepared;
            refuseIfShuttingDown();
            next.start(new StartWatch(shutdown::isDone, superseded));
            if (next.preloadedTooMuch()) {
                claims.clashed("the chance to transform its classes");
                throw new Refusal("It added a class transformer after its classes were preloaded.", "");
            }
            next.switchTo();
        } catch (Refusal | RuntimeException | Error thrown) {
            if (thrown instanceof OutOfHeap) {
                claims.heldUntilUnloaded();
            }
            retire(number, undo);
            Refusal reason = thrown instanceof Refusal refusal
                    ? refusal
                    : OutOfHeap.caused(thrown) ? new OutOfHeap() : Refusal.ofFault(thrown);
            if (reason instanceof StartWatch.Cancelled) {
                journal.cancelled(number);
            } else {
                journal.refused(number, Duration.ofNanos(System.nanoTime() - began), reason);
            }
            throw new FailedStart(number, version, reason, claims.clash(), overlap);
        }
        // An app that was told to overlap, and started in spite of a clash, has coped with it.
        if (version.settings().get(DeploySettings.STOP_FIRST).equals("false")) {
            claims.forgetClash();
        }
        Generation old = serving;
        serving = next;
        try {
            Duration took = Duration.ofNanos(System.nanoTime() - began);
            journal.serving(number, took);
            log.serving(app, next, journal.current().map(HistoryEntry::build).orElse(Build.UNKNOWN), old, took);
        } finally {
            if (old != null) {
                retire(old.number, old.undo);
            }
        }
    }

    /** Call this after a redeploy, since another is then likely to follow, in the same order. */
    void prepareNextLoader(Version previous, Version version, boolean overlap) {
        Generation now = Objects.requireNonNull(serving);
        factory.loaders()
                .prepare(
                        app,
                        nextName(),
                        previous,
                        version,
                        now.loader.shared(),
                        overlap,
                        this::classesInUse,
                        retired());
    }

    /** Empty where none serves. */
    List<String> classesInUse() {
        Generation now = serving;
        return now == null ? List.of() : now.loader.classesInUse();
    }

    /** The same as {@link #retireServing}, for an app that is stopped or undeployed. */
    void endService(Cause cause) {
        journal.ended(cause);
        log.ended(app, cause, serving);
        factory.loaders().forget(app);
        retireServing();
    }

    /** Call this after the route has turned away from the serving generation. */
    void retireServing() {
        Generation old = serving;
        serving = null;
        factory.loaders().discard(app);
        if (old != null) {
            retire(old.number, old.undo);
        }
    }

    /** The thread gets only the stack, so that it holds nothing of the generation by the time that the cures run. */
    private void retire(int number, UndoStack undo) {
        Optional.ofNullable(running.get(number)).ifPresent(Generation::markDraining);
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

    boolean anyRetiring() {
        return !retiring.isEmpty();
    }

    /** Whether a stopped generation has something that is free only once it has unloaded, and has no verdict yet. */
    boolean anyMustUnload() {
        List<Integer> leaving = factory.verdicts().leaving(app);
        reported.keySet()
                .removeIf(number ->
                        !leaving.contains(number) && !running.containsKey(number) && !retiring.containsKey(number));
        return reported.values().stream().anyMatch(ReportedClaims::isHeldUntilUnloaded);
    }

    /** The listener runs on the thread that was denied something, and must not block. */
    void onClash(Runnable listener) {
        clashListener = listener;
    }

    /** A restart helps only while there is a generation to wait for. One that is retained will never let go. */
    private void reportClash() {
        if (running.size() > 1 || factory.verdicts().anyLeaving(app)) {
            clashListener.run();
        }
    }

    /** What the serving generation was denied that an earlier one held. */
    Optional<String> servingClash() {
        return Optional.ofNullable(serving).map(now -> now.claims.clash());
    }

    private void refuseIfShuttingDown() throws Refusal {
        if (shutdown.isDone()) {
            throw new Refusal(Policy.STOPPING);
        }
    }

    void showPages(Snapshot edited) throws Refusal {
        Objects.requireNonNull(serving).showPages(edited);
        journal.pagesEdited();
    }

    void addRoute() {
        holdRequests();
        factory.web().router().add(route);
    }

    void removeRoute() {
        factory.web().router().remove(route);
    }

    /** For an app that has no generation to answer them yet. */
    void holdRequests() {
        route.hold(factory.server().get(DeploySettings.HOLD_TIME));
    }

    void refuseRequests() {
        route.refuse();
    }

    String nextName() {
        return app + "#" + nextNumber();
    }

    private int nextNumber() {
        return Math.max(lastNumber, journal.lastGeneration()) + 1;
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

    /** Oldest first. */
    List<Generation> all() {
        return List.copyOf(running.values());
    }
}
