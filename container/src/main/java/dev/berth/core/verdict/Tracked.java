package dev.berth.core.verdict;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Log;
import dev.berth.feature.leaks.cures.CureRunner;
import dev.berth.feature.leaks.heap.LoaderScope;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One loader, from its making until it is closed. After that this holds nothing of it. */
public final class Tracked {
    private static final Duration YOUTH = Duration.ofSeconds(30);

    private final Unloader unloader;
    private final String app;
    private final int generation;
    private final String parentName;
    private final long made = System.nanoTime();
    // Made now, because a concurrent collection does not clear a reference that is itself still young.
    private final WeakReference<ClassLoader> watched;
    private final @Nullable Tracked parent;
    private final Set<Tracked> openChildren = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean retiring = new AtomicBoolean();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private volatile @Nullable URLClassLoader loader;
    private volatile IntSupplier classCount;

    Tracked(
            Unloader unloader,
            String app,
            int generation,
            URLClassLoader loader,
            IntSupplier classCount,
            @Nullable Tracked parent) {
        this.unloader = unloader;
        this.app = app;
        this.generation = generation;
        this.loader = loader;
        this.classCount = classCount;
        this.watched = new WeakReference<>(loader);
        this.parent = parent;
        this.parentName = loader.getParent() == null
                ? ""
                : String.valueOf(loader.getParent().getName());
        if (parent != null) {
            parent.openChildren.add(this);
        }
    }

    /**
     * Call after the app has stopped. Returns at once; on another thread Berth cures, closes the loader, runs {@code
     * afterClose} and completes the result. The verdict follows. A shared loader first waits for those below it.
     */
    public CompletableFuture<Void> retire(Runnable afterClose) {
        if (retiring.compareAndSet(false, true)) {
            CureRunner treatment = new CureRunner(name(), unloader.surroundings());
            Retiree retiree = new Retiree(
                    app,
                    generation,
                    parentName,
                    classes(),
                    classPath(),
                    watched,
                    treatment,
                    parent == null ? null : parent.watched);
            unloader.ledger().announce(retiree);
            // The callback may hold the loader, so no thread's task may go on holding the callback.
            AtomicReference<@Nullable Runnable> once = new AtomicReference<>(afterClose);
            var unused = CompletableFuture.allOf(
                            openChildren.stream().map(child -> child.closed).toArray(CompletableFuture<?>[]::new))
                    .thenRun(() -> DaemonThreads.start("berth-retire-" + name(), () -> finish(retiree, once)));
        }
        return closed;
    }

    boolean is(@Nullable ClassLoader other) {
        return other != null && watched.refersTo(other);
    }

    Optional<ClassLoader> loader() {
        return Optional.ofNullable(loader);
    }

    int classes() {
        return classCount.getAsInt();
    }

    boolean isYoung() {
        return System.nanoTime() - made < YOUTH.toNanos();
    }

    private List<String> classPath() {
        return Optional.ofNullable(loader).stream()
                .flatMap(open -> Stream.of(open.getURLs()))
                .map(URL::toString)
                .toList();
    }

    private String name() {
        return app + "#" + generation;
    }

    private void finish(Retiree retiree, AtomicReference<@Nullable Runnable> afterClose) {
        unloader.ledger().remove(this);
        retiree.curing();
        try {
            cureAndClose(retiree);
            Optional.ofNullable(afterClose.getAndSet(null)).ifPresent(Runnable::run);
        } catch (RuntimeException e) {
            Log.warn(name() + " was not cleared away in full: " + e);
        } finally {
            if (parent != null) {
                parent.openChildren.remove(this);
            }
            retiree.closed(classes());
            closed.complete(null);
            unloader.callJudge();
        }
    }

    private void cureAndClose(Retiree retiree) {
        try (URLClassLoader closing = loader) {
            if (closing != null) {
                retiree.treatment().apply(new LoaderScope(closing));
            }
        } catch (IOException | InterruptedException | RuntimeException | LinkageError e) {
            Log.warn(name() + " was not cured and closed in full: " + e);
        } finally {
            int classes = classes();
            classCount = () -> classes;
            loader = null;
        }
    }
}
