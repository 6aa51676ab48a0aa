package dev.berth.deploy;

import dev.berth.config.Settings;
import dev.berth.engine.StartFailure;
import dev.berth.problem.Log;
import dev.berth.problem.Refusal;
import dev.berth.serving.Route;
import dev.berth.store.Root;
import dev.berth.store.Snapshot;
import dev.berth.unloading.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One app's generations, and how each follows the last. One thread at a time changes them. */
final class Generations {
    private static final Duration VERDICT_TIME = Duration.ofSeconds(30);

    final Route route;

    private final String app;
    private final Parts parts;
    private final List<Generation> open = new CopyOnWriteArrayList<>();
    private final Map<Integer, CompletableFuture<Void>> retiring = new ConcurrentHashMap<>();
    private volatile @Nullable Generation serving;
    private int last;
    private @Nullable Failure failure;

    /** The version that the latest {@link #replace} could not start, and on which shared loader. */
    private record Failure(int generation, String snapshot, Settings settings, String shared) {}

    Generations(String app, Parts parts) {
        this.app = app;
        this.parts = parts;
        this.route = new Route(app);
    }

    /** The redeploy. If it throws, what served before still serves, or serves again. */
    void replace(Version version) throws Refusal {
        boolean alone = open.isEmpty() && retiring.isEmpty();
        if (!alone && version.settings().get(DeploySettings.STOP_FIRST)) {
            stopFirst(version);
            return;
        }
        try {
            startAndSwitch(version);
        } catch (StartFailure failed) {
            if (!failed.clash() || (alone && !awaitVerdicts(last - 1))) {
                throw failed;
            }
            parts.outcomes().clashed(app, last, servingName(), failed);
            stopFirst(version);
        }
    }

    private void startAndSwitch(Version version) throws Refusal {
        long began = System.nanoTime();
        Generation old = serving;
        Root root = parts.store().newRoot(app, ++last, version.snapshot());
        Generation next = new Generation(parts, app, last, version, root);
        open.add(next);
        try {
            next.start();
        } catch (Refusal | RuntimeException thrown) {
            failure = new Failure(last, version.snapshot().id(), version.settings(), next.sharedName());
            retire(next);
            throw thrown;
        }
        next.serve(route);
        serving = next;
        parts.outcomes().serving(app, next, old, Duration.ofNanos(System.nanoTime() - began));
        if (old != null) {
            retire(old);
        }
        parts.store().served(app, version.snapshot());
    }

    /** For an app that cannot run beside itself: requests wait while one generation stops and the next starts. */
    private void stopFirst(Version version) throws Refusal {
        Version before = servingVersion();
        try (Snapshot kept = before == null ? null : before.snapshot().share()) {
            route.hold(longestStopAndStart(version));
            retireServing();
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

    private void startAlone(Version version) throws Refusal {
        awaitRetired();
        // The JVM frees a native library only after its loader has unloaded, and then on a thread of its own.
        for (int tries = 1; ; tries++) {
            try {
                startAndSwitch(version);
                return;
            } catch (StartFailure failed) {
                if (!failed.nativeLibrary() || tries == 3) {
                    throw failed;
                }
                awaitRetired();
                awaitVerdicts(last);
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

    private Duration longestStopAndStart(Version version) {
        return parts.settings()
                .get(DeploySettings.DRAIN_TIME)
                .plus(parts.settings().get(DeploySettings.STOP_TIME))
                .plus(version.settings().get(DeploySettings.START_TIME));
    }

    /** Waits for the verdicts of the generations up to this one, and tells whether any was still pending. */
    private boolean awaitVerdicts(int upTo) {
        long deadline = System.nanoTime() + VERDICT_TIME.toNanos();
        boolean waited = false;
        while (System.nanoTime() - deadline < 0
                && parts.unloader().retired().stream()
                        .anyMatch(each -> each.app().equals(app)
                                && each.generation() <= upTo
                                && each.verdict() == Verdict.PENDING)) {
            waited = true;
            LockSupport.parkNanos(50_000_000);
        }
        return waited;
    }

    void showPages(Snapshot edited) throws Refusal {
        Generation now = Objects.requireNonNull(serving);
        now.showPages(edited);
        parts.store().served(app, edited);
        Log.info(now.name() + " shows its edited pages");
    }

    /** Call this after the route has turned away from the serving generation. */
    void retireServing() {
        Generation old = serving;
        serving = null;
        if (old != null) {
            retire(old);
        }
    }

    private void retire(Generation generation) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        int number = generation.number;
        retiring.put(number, done);
        Errand.thread("berth-retire " + generation.name(), () -> {
            CompletableFuture<Void> closed = CompletableFuture.completedFuture(null);
            try {
                closed = generation.retire(route);
            } finally {
                open.remove(generation);
                var unused = closed.whenComplete((nothing, fault) -> {
                    retiring.remove(number);
                    done.complete(null);
                });
            }
        });
    }

    /** Completes once each generation that is retiring now has stopped and has its files put away. */
    CompletableFuture<Void> retired() {
        return CompletableFuture.allOf(retiring.values().toArray(CompletableFuture<?>[]::new));
    }

    private void awaitRetired() {
        retired().join();
    }

    @Nullable
    Generation serving() {
        return serving;
    }

    /** Unlike the generation itself, this may be kept while its loader unloads. */
    @Nullable
    Version servingVersion() {
        Generation now = serving;
        return now == null ? null : now.version();
    }

    @Nullable
    String servingName() {
        Generation now = serving;
        return now == null ? null : now.name();
    }

    /** The generations that start, serve or drain. */
    List<Generation> open() {
        return List.copyOf(open);
    }

    boolean onCurrentSharedLoader() {
        Generation now = serving;
        return now != null && now.sharedName().equals(parts.shared().currentName());
    }

    /** Whether starting this version now would only repeat the latest failure. */
    boolean lastTried(Version version) {
        return failure != null
                && failure.snapshot().equals(version.snapshot().id())
                && failure.settings().sameAs(version.settings())
                && failure.shared().equals(parts.shared().currentName());
    }

    void forgetFailure() {
        failure = null;
    }

    /** The generation that failed to start, or 0. */
    int failed() {
        return failure == null ? 0 : failure.generation();
    }

    int last() {
        return last;
    }
}
