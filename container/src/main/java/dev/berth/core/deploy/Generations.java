package dev.berth.core.deploy;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.routing.Route;
import dev.berth.core.snapshot.Root;
import dev.berth.core.snapshot.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** One app's generations: those that start, serve and retire. One thread at a time changes them. */
final class Generations {
    final Route route;

    private final String app;
    private final Parts parts;
    private final List<Generation> open = new CopyOnWriteArrayList<>();
    private final Map<Integer, CompletableFuture<Void>> retiring = new ConcurrentHashMap<>();
    private volatile @Nullable Generation serving;
    private int last;

    Generations(String app, Parts parts) {
        this.app = app;
        this.parts = parts;
        this.route = new Route(app);
    }

    /** The redeploy: start a generation beside the one that serves, switch, and retire that one. */
    void startAndSwitch(Version version) throws Refusal {
        long began = System.nanoTime();
        Generation old = serving;
        Root root = parts.store().newRoot(app, ++last, version.snapshot());
        Generation next = new Generation(parts, app, last, version, root);
        open.add(next);
        try {
            next.start();
        } catch (Refusal | RuntimeException thrown) {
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
        generation.markRetiring();
        int number = generation.number;
        retiring.put(number, done);
        DaemonThreads.start("berth-retire " + generation.name(), () -> {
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

    int servingClasses() {
        Generation now = serving;
        return now == null ? 0 : now.loader.classCount();
    }

    /** The generations that start, serve or drain. */
    List<Generation> open() {
        return List.copyOf(open);
    }

    boolean onCurrentSharedLoader() {
        Generation now = serving;
        return now != null && now.sharedName().equals(parts.shared().currentName());
    }

    int last() {
        return last;
    }
}
