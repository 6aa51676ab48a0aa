package dev.berth.core.deploy;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Faults;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.loading.AppLoader;
import dev.berth.core.loading.SharedLoader;
import dev.berth.core.snapshot.AppLayout;
import dev.berth.core.snapshot.Root;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.snapshot.SnapshotSettings;
import dev.berth.core.snapshot.SnapshotStore;
import dev.berth.core.verdict.Verdicts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Makes the generations' loaders. A third of a framework's start goes into loading its classes, so for an app that has
 * just been redeployed, the next loader is made ahead, and preloads the classes in use from the jars that tend to stay.
 */
final class AppLoaders {
    /** For all prepared loaders together. That is some 100 MiB of Metaspace. */
    private static final int MOST_CLASSES = 20_000;

    private static final int FEWEST_CLASSES = 300;

    /** A jar that has changed in one of so many redeploys is expected to change again. */
    private static final int REDEPLOYS_REMEMBERED = 4;

    /** The new generation's first requests come first. */
    private static final Duration DELAY = Duration.ofMillis(300);

    private final Map<String, PreparedLoader> prepared = new ConcurrentHashMap<>();

    /** The digests of the jars of each app's latest versions. Only jobs of that app's queue use its list. */
    private final Map<String, Deque<Set<String>>> recentJars = new ConcurrentHashMap<>();

    private final Semaphore room = new Semaphore(MOST_CLASSES);
    private final Settings server;
    private final Root.Factory roots;
    private final Verdicts verdicts;

    AppLoaders(Settings server, Root.Factory roots, Verdicts verdicts) {
        this.server = server;
        this.roots = roots;
        this.verdicts = verdicts;
    }

    /** The loader that was prepared, if it fits this version, and otherwise a new one. */
    AppLoader open(String app, String name, Version version, Root root, SharedLoader shared) throws Refusal {
        Path dir = root.dir();
        Path stagedRoot = root.staged();
        UnaryOperator<Path> staged = path -> path.startsWith(dir) ? stagedRoot.resolve(dir.relativize(path)) : path;
        Map<Path, String> jars = version.snapshot().jarsIn(dir);
        List<Path> classPath = new ArrayList<>(List.of(dir.resolve(AppLayout.CLASSES)));
        classPath.addAll(jars.keySet());
        boolean parentFirst = version.settings().get(DeploySettings.PARENT_FIRST);
        PreparedLoader offer = prepared.remove(app);
        try {
            AppLoader loader = offer == null ? null : offer.take(name, shared, parentFirst);
            if (loader != null) {
                if (loader.open(classPath, jars, staged)) {
                    return loader;
                }
                loader.close();
            }
            loader = new AppLoader(name, classPath.get(0), shared, parentFirst, server);
            loader.open(classPath, jars, staged);
            return loader;
        } catch (IOException e) {
            throw SnapshotStore.failure("The classes of " + app, e);
        }
    }

    /**
     * Does not wait.
     *
     * @param retired completes when the previous generation has gone, and so the next root is known
     */
    void prepare(
            String app,
            String name,
            Version previous,
            Version serving,
            SharedLoader shared,
            boolean overlap,
            Supplier<List<String>> classesInUse,
            CompletableFuture<?> retired) {
        Duration time = server.get(SnapshotSettings.PREPARED_TIME);
        Map<Path, String> jars = lastingJars(app, previous.snapshot(), serving.snapshot());
        if (time.isZero() || jars.isEmpty()) {
            return;
        }
        PreparedLoader next = new PreparedLoader(serving.settings().get(DeploySettings.PARENT_FIRST));
        prepared.put(app, next);
        Snapshot snapshot = serving.snapshot().share();
        DaemonThreads.start("berth-prepare " + name, () -> {
            try (next;
                    snapshot) {
                retired.join();
                List<String> classes = next.awaitEnd(DELAY) ? List.of() : classesInUse.get();
                Path dir = roots.nextDir(app, overlap).orElse(null);
                if (dir != null && reserveRoom(classes.size())) {
                    try {
                        var loader =
                                new AppLoader(name, dir.resolve(AppLayout.CLASSES), shared, next.parentFirst, server);
                        expect(loader, dir, jars, snapshot);
                        next.preload(loader, classes);
                        next.awaitEnd(time);
                    } finally {
                        room.release(classes.size());
                    }
                }
            } catch (RuntimeException | Error fault) {
                Faults.survive(fault);
            }
        });
    }

    /** Beside the prepared loader, there must be room for one that starts and for one that has not unloaded yet. */
    private boolean reserveRoom(int classes) {
        return classes >= FEWEST_CLASSES && verdicts.hasRoomFor(3 * classes) && room.tryAcquire(classes);
    }

    /** A prepared loader holds its shared loader, so it must not outlast the generation that serves. */
    void discard(String app) {
        Optional.ofNullable(prepared.remove(app)).ifPresent(PreparedLoader::close);
    }

    /** For an app that is stopped or undeployed. */
    void forget(String app) {
        recentJars.remove(app);
    }

    /** The jars are read from the store, where they stay for as long as the snapshot is open. */
    private static void expect(AppLoader loader, Path dir, Map<Path, String> jarsInApp, Snapshot snapshot) {
        Map<Path, String> jars = new LinkedHashMap<>();
        jarsInApp.forEach((path, digest) -> jars.put(dir.resolve(path), digest));
        loader.expect(jars, path -> snapshot.blob(jars.getOrDefault(path, "none")));
    }

    private Map<Path, String> lastingJars(String app, Snapshot previous, Snapshot serving) {
        Deque<Set<String>> recent = recentJars.computeIfAbsent(app, first -> new ArrayDeque<>());
        recent.addLast(Set.copyOf(previous.jarsIn(Path.of("")).values()));
        if (recent.size() > REDEPLOYS_REMEMBERED) {
            recent.removeFirst();
        }
        Map<Path, String> jars = serving.jarsIn(Path.of(""));
        recent.forEach(jars.values()::retainAll);
        return jars;
    }
}
