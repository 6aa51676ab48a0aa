package dev.berth.core.verdict;

import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.verdict.TrackedLoader.State;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.ReferenceQueue;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** Every loader that Berth has made, but for old ones that have unloaded. It sees each retired one to its verdict. */
public final class Verdicts implements AutoCloseable {
    public static final Setting<Duration> VERDICT_TIME = Setting.duration("verdict-time", "20s");

    private static final int UNLOADED_KEPT = 100;
    private static final long MOST_HEAP_FOR_A_BRIEF_PAUSE = 512 << 20;
    private static final Duration LONGEST_START = Duration.ofSeconds(30);

    private final List<TrackedLoader> running = new CopyOnWriteArrayList<>();
    private final List<TrackedLoader> retired = new CopyOnWriteArrayList<>();
    private final ReferenceQueue<ClassLoader> collected = new ReferenceQueue<>();

    private final LeakDetector detector;
    private final Consumer<RetiredLoader> listener;
    private final VerdictLoop loop;
    private volatile CompletableFuture<Void> next = new CompletableFuture<>();
    private volatile boolean isStopping;

    /** The listener hears of each verdict, and again if a retained loader unloads after all. */
    public Verdicts(Settings settings, LeakDetector detector, Consumer<RetiredLoader> listener) {
        this.detector = detector;
        this.listener = listener;
        this.loop = new VerdictLoop(this, detector, collected, settings.get(VERDICT_TIME));
    }

    /** Call this right after the loader is made, before it runs any code. The app of lib/ is "shared". */
    public TrackedLoader track(String app, int generation, URLClassLoader loader, IntSupplier classCount) {
        if (running.stream().anyMatch(each -> each.classes() > 0)) {
            detector.beforeNewLoader();
        }
        TrackedLoader parent = running.stream()
                .filter(each -> each.refersTo(loader.getParent()))
                .findFirst()
                .orElse(null);
        TrackedLoader tracked = new TrackedLoader(app, generation, parent, loader, classCount, collected);
        running.add(tracked);
        return tracked;
    }

    /**
     * Cures and closes a loader whose app has stopped; the verdict follows on another thread. The calling thread's task
     * must hold nothing of the app, or cures would take the app's objects for ones that others still use.
     */
    public void retire(TrackedLoader loader) throws IOException, InterruptedException {
        long began = System.nanoTime();
        loader.setState(State.RETIRED);
        retired.add(loader);
        running.remove(loader);
        List<TrackedLoader> unloaded = with(Verdict.UNLOADED);
        retired.removeAll(unloaded.subList(0, Math.max(0, unloaded.size() - UNLOADED_KEPT)));
        if (isStopping) {
            try (Closeable closing = loader::close) {
                detector.cureAtShutdown(loader, this::runningLoaders);
            }
            return;
        }
        try (Closeable closing = loader::close) {
            detector.cure(loader, this::runningLoaders);
        } finally {
            loop.watch(loader, began);
        }
    }

    /** Oldest first: the latest unloaded loaders, and all that are pending or retained. */
    public List<RetiredLoader> retired() {
        return retired.stream().map(TrackedLoader::report).toList();
    }

    /** The shared loaders, each with its generations. */
    public List<LoaderNode> tree() {
        List<TrackedLoader> all = notUnloaded().toList();
        return all.stream()
                .filter(each -> each.parent == null)
                .map(shared -> shared.node(all.stream()
                        .filter(each -> shared.equals(each.parent))
                        .sorted(Comparator.comparing((TrackedLoader each) -> each.state() == State.RETIRED)
                                .thenComparing(each -> each.app))
                        .map(each -> each.node(List.of()))
                        .toList()))
                .toList();
    }

    /** Completes at the next verdict on any loader. Take it before testing a condition, so that none is missed. */
    public CompletableFuture<Void> nextVerdict() {
        return next.copy();
    }

    /** For when requests are waiting for a loader to unload. A gentle collection would begin only within a second. */
    public void hurry() {
        if (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory() < MOST_HEAP_FOR_A_BRIEF_PAUSE) {
            new GarbageCollection().collectFully();
        }
    }

    public boolean anyPending() {
        return !with(Verdict.PENDING).isEmpty();
    }

    /** Whether a generation of this app is draining, or is retired and has no verdict yet. */
    public boolean anyLeaving(String app) {
        return !leaving(app).isEmpty();
    }

    /** The numbers of those generations. */
    public List<Integer> leaving(String app) {
        return notUnloaded()
                .filter(each -> each.app.equals(app) && each.verdict() == Verdict.PENDING)
                .filter(each -> each.state() == State.DRAINING || each.state() == State.RETIRED)
                .map(each -> each.generation)
                .toList();
    }

    /** Whether the cap on Metaspace, if there is one, leaves room for another loader with this many classes. */
    public boolean hasRoomFor(int classes) {
        double all = notUnloaded().mapToLong(TrackedLoader::classes).sum();
        return Metaspace.hasRoomFor(classes / Math.max(1, all));
    }

    /** The JVM is about to end, so the loaders that retire from now on need not unload, and get no verdict. */
    public void beforeShutdown() {
        isStopping = true;
    }

    /** Gives no more verdicts. */
    @Override
    public void close() {
        loop.close();
    }

    void give(TrackedLoader loader, Verdict verdict, Chain chain) {
        RetiredLoader report = loader.report(verdict, chain);
        VerdictLog.write(
                report,
                loader.verdict() == Verdict.RETAINED,
                with(Verdict.RETAINED).stream().map(TrackedLoader::report).toList());
        loader.setVerdict(verdict, chain);
        CompletableFuture<Void> awaited = next;
        next = new CompletableFuture<>();
        awaited.complete(null);
        listener.accept(report);
    }

    List<TrackedLoader> with(Verdict verdict) {
        return retired.stream().filter(each -> each.verdict() == verdict).toList();
    }

    List<ClassLoader> runningLoaders() {
        return running.stream()
                .flatMap(each -> Stream.ofNullable(each.loader()))
                .toList();
    }

    /** The classes of the loaders that were made so lately that their apps may still be starting. */
    long classesOfNewLoaders() {
        return running.stream()
                .filter(each -> System.nanoTime() - each.madeAt < LONGEST_START.toNanos())
                .mapToLong(TrackedLoader::classes)
                .sum();
    }

    /** A loader is in both lists for a moment as it retires. */
    private Stream<TrackedLoader> notUnloaded() {
        return Stream.of(running, retired)
                .flatMap(List::stream)
                .distinct()
                .filter(each -> each.verdict() != Verdict.UNLOADED);
    }
}
