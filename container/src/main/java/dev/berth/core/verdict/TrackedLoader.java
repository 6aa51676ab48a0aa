package dev.berth.core.verdict;

import java.io.IOException;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Locale;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One class loader, from its making to its verdict. Once the loader is closed, this holds it only weakly. */
public final class TrackedLoader {
    public enum State {
        STARTING,
        SERVING,
        DRAINING,
        RETIRED
    }

    final String app;
    final int generation;
    final @Nullable TrackedLoader parent;
    final long madeAt = System.nanoTime();

    private final List<URL> classPath;
    private final WeakReference<ClassLoader> reference;

    /** The weak reference is cleared while a finalizer still holds the loader, and before its classes unload. */
    private final PhantomReference<ClassLoader> phantom;

    private volatile @Nullable URLClassLoader open;
    private volatile IntSupplier classCount;
    private volatile State state = State.STARTING;
    private volatile boolean served;
    private volatile Verdict verdict = Verdict.PENDING;
    private volatile Chain chain = Chain.NONE;
    private volatile Supplier<List<AppliedCure>> cures = List::of;

    TrackedLoader(
            String app,
            int generation,
            @Nullable TrackedLoader parent,
            URLClassLoader loader,
            IntSupplier classCount,
            ReferenceQueue<ClassLoader> collected) {
        this.app = app;
        this.generation = generation;
        this.parent = parent;
        this.open = loader;
        this.classCount = classCount;
        this.classPath = List.of(loader.getURLs());
        // Made now, because a concurrent collection does not clear a reference that is itself still young.
        this.reference = new WeakReference<>(loader);
        this.phantom = new PhantomReference<>(loader, collected);
    }

    /** {@code shop#3}. */
    public String name() {
        return app + "#" + generation;
    }

    /** Null once it has been collected, or only a finalizer holds it. */
    public @Nullable ClassLoader loader() {
        return reference.get();
    }

    public State state() {
        return state;
    }

    public void setState(State state) {
        this.state = state;
        if (state == State.SERVING) {
            served = true;
        }
    }

    /** The supplier gives all that cures have achieved for this loader so far, and must not hold the loader. */
    public void setCures(Supplier<List<AppliedCure>> cures) {
        this.cures = cures;
    }

    int classes() {
        return classCount.getAsInt();
    }

    /** Unlike {@link #loader}, this does not revive it during a concurrent collection. */
    boolean refersTo(ClassLoader loader) {
        return reference.refersTo(loader);
    }

    boolean isCollected() {
        return phantom.refersTo(null);
    }

    void close() throws IOException {
        try (URLClassLoader closing = open) {
            int classes = classes();
            classCount = () -> classes;
            open = null;
        }
    }

    Verdict verdict() {
        return verdict;
    }

    void setVerdict(Verdict verdict, Chain chain) {
        this.chain = chain;
        this.verdict = verdict;
    }

    RetiredLoader report() {
        return report(verdict, chain);
    }

    RetiredLoader report(Verdict now, Chain found) {
        Chain shown = now == Verdict.RETAINED ? found : Chain.NONE;
        return new RetiredLoader(
                name(),
                app,
                generation,
                served,
                now,
                classes(),
                cures.get(),
                shown.holder(),
                shown.lines(),
                shown.culprit(),
                shown.advice());
    }

    LoaderNode node(List<LoaderNode> children) {
        String shown =
                state == State.RETIRED ? verdict.toString() : state.name().toLowerCase(Locale.ROOT);
        return new LoaderNode(
                name(),
                shown,
                classes(),
                classPath.stream().map(this::displayName).toList(),
                children);
    }

    /** An entry as its user knows it, such as {@code WEB-INF/lib/a.jar}, and not where Berth's copy is. */
    private String displayName(URL entry) {
        String path = URI.create(entry.toString()).getPath().replaceFirst("/$", "");
        return parent == null ? path.replaceFirst(".*/", "lib/") : path.replaceFirst(".*/WEB-INF/", "WEB-INF/");
    }
}
