package dev.berth.core.snapshot;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.watch.DropFolder;
import dev.berth.core.watch.FileNames;
import dev.berth.core.watch.Folders;
import dev.berth.core.watch.Listing;
import dev.berth.core.watch.WatchSettings;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;

/** Everything under {@code work/} and {@code data/}. Any thread may call it, and no app waits for another. */
public final class SnapshotStore implements AutoCloseable {
    /** Pruning waits this long, so as not to compete with the first requests of a new generation. */
    private static final long PRUNE_MILLIS = 200;

    private final Home home;
    private final Settings settings;
    private final HomeLock lock;
    private final Map<String, AppSnapshots> shelves = new ConcurrentHashMap<>();
    private final Map<String, AppFiles> data = new ConcurrentHashMap<>();
    private final DropChecks inspection = new DropChecks();
    private final AtomicLong serial = new AtomicLong();
    private final ScheduledThreadPoolExecutor pruning = executor("berth-prune");
    private final ScheduledThreadPoolExecutor carrying = executor("berth-carry");

    private SnapshotStore(Home home, Settings settings, HomeLock lock) {
        this.home = home;
        this.settings = settings;
        this.lock = lock;
    }

    /** Locks the home, checks its format, makes its folders, and clears up after the last Berth. */
    public static SnapshotStore open(Home home, Settings settings) throws Refusal {
        try {
            SnapshotStore store = new SnapshotStore(home, settings, HomeLock.acquire(home));
            store.pruning.execute(WarReader::warmUp);
            store.sweep();
            return store;
        } catch (IOException e) {
            throw new Refusal(
                    "The home " + home.root() + " cannot be used: " + e + ".",
                    "Berth must be able to write to data/ and work/ there.");
        }
    }

    /**
     * Copies a WAR or a directory from anywhere, checks it, and converts it where it is written for javax.servlet.
     *
     * @throws IncompleteWar for a WAR that is not whole
     */
    public Snapshot take(String app, Path drop, Settings appSettings) throws Refusal {
        boolean isDirectory = Files.isDirectory(drop);
        String name = drop.startsWith(home.work())
                ? app + (isDirectory ? "" : ".war")
                : drop.toFile().getName();
        DropLimits limits = DropLimits.of(settings);
        AppSnapshots.Source source = isDirectory
                ? new DirectoryReader(drop, name, appSettings.get(WatchSettings.FOLLOW_LINKS), limits)
                : new WarReader(drop, name, limits);
        try {
            return shelf(app).take((blobs, notes) -> {
                NavigableMap<String, String> files = source.files(blobs, notes);
                boolean javax =
                        inspection.check(name, files, blobs, appSettings.get(SnapshotSettings.CONVERT_JAVAX), notes);
                return javax ? new JakartaConversion(blobs, fresh("convert")).of(files) : files;
            });
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    public LibCopy takeLib() throws Refusal {
        LibCopy libraries = new LibCopy(fresh("lib"));
        List<Problem> faults = libraries.copy(home.lib());
        if (!faults.isEmpty()) {
            libraries.close();
            throw new Refusal(faults.get(0));
        }
        libraries.keepAs(home.work().resolve("lib"), fresh("lib"));
        return libraries;
    }

    /** The same for a start, at which one broken jar must not keep every app from serving. */
    public LibCopy takeLibOrLastGood() {
        try {
            return takeLib();
        } catch (Refusal refusal) {
            Path good = home.work().resolve("lib");
            boolean kept = Files.exists(good);
            Log.warn(
                    "lib/ refused; the apps get " + (kept ? "its last good copy. " : "only its whole jars. ")
                            + refusal.problem().what(),
                    refusal.problem().action());
            LibCopy libraries = new LibCopy(fresh("lib"));
            libraries.copy(kept ? good : home.lib()).forEach(fault -> Log.warn("A jar is left out. " + fault.what()));
            return libraries;
        }
    }

    /** Makes a root that holds the snapshot and the app's own files. The snapshot may be closed afterwards. */
    public Root newRoot(String app, int generation, Snapshot snapshot) throws Refusal {
        Path temp = fresh("temp");
        try {
            Files.createDirectories(temp);
            return new Root(data(app), data(app).create(generation, snapshot), temp, snapshot);
        } catch (IOException e) {
            Folders.discard(temp);
            throw failure("The files of " + app, e);
        }
    }

    /** Makes an open snapshot the app's last good one. Call it after the switch. */
    public void served(String app, Snapshot snapshot) {
        update(app, shelf -> shelf.served(snapshot));
    }

    public Optional<Snapshot> lastGood(String app) {
        return find(app, shelf -> shelf.newestBut(""));
    }

    /** The snapshot that served last before this one and differs from it. */
    public Optional<Snapshot> previousGood(String app, Snapshot current) {
        return find(app, shelf -> shelf.newestBut(current.id()));
    }

    /** Records, across restarts, that this snapshot serves for as long as the drop's snapshot has that id. */
    public void pin(String app, String dropSnapshotId, Snapshot snapshot) {
        update(app, shelf -> shelf.pin(dropSnapshotId, snapshot));
    }

    public Optional<Snapshot> pinned(String app, String dropSnapshotId) {
        return find(app, shelf -> shelf.pinned(dropSnapshotId));
    }

    public void unpin(String app) {
        update(app, AppSnapshots::unpin);
    }

    /** Drops the history of an undeployed app. Its files stay. */
    public void forget(String app) {
        update(app, AppSnapshots::forget);
    }

    @Override
    public void close() {
        pruning.shutdown();
        carrying.shutdown();
        try {
            for (ScheduledThreadPoolExecutor executor : List.of(pruning, carrying)) {
                var unused = executor.awaitTermination(30, SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        lock.release();
    }

    static Refusal failure(String subject, Exception e) {
        String cause = e instanceof AccessDeniedException ? e.getMessage() + " is not accessible" : e.toString();
        return new Refusal(
                subject + " could not be copied: " + cause + ".",
                "Check the permissions and the free disk space, then touch the drop or reload the app.");
    }

    private void sweep() throws IOException {
        Folders.discard(home.work().resolve("run"));
        Files.createDirectories(home.work().resolve("run"));
        List<String> shelved = appsIn(Files.createDirectories(home.work().resolve("apps")));
        if (Files.isReadable(home.deploy())) {
            Set<String> dropped = new DropFolder(home).apps();
            shelved.stream().filter(app -> !dropped.contains(app)).forEach(this::forget);
        }
        shelved.forEach(app -> shelf(app).pruneLater());
        appsIn(home.data()).forEach(app -> carrying.execute(data(app)::recover));
    }

    private static List<String> appsIn(Path folder) throws IOException {
        return Listing.children(folder).stream()
                .map(path -> path.getFileName().toString())
                .filter(FileNames::canSpell)
                .toList();
    }

    private interface Update {
        void on(AppSnapshots shelf) throws IOException;
    }

    private interface Search {
        Optional<Snapshot> on(AppSnapshots shelf) throws IOException;
    }

    private void update(String app, Update update) {
        try {
            update.on(shelf(app));
        } catch (IOException e) {
            Log.warn("The history of " + app + " could not be written, so a restart may not find it: " + e);
        }
    }

    private Optional<Snapshot> find(String app, Search search) {
        try {
            return search.on(shelf(app));
        } catch (IOException e) {
            Log.warn("The history of " + app + " could not be read: " + e);
            return Optional.empty();
        }
    }

    private AppSnapshots shelf(String app) {
        Path folder = home.work().resolve("apps").resolve(app);
        return shelves.computeIfAbsent(
                app, name -> new AppSnapshots(folder, settings.get(SnapshotSettings.KEEP_SNAPSHOTS), this::later));
    }

    private AppFiles data(String app) {
        return data.computeIfAbsent(app, name -> new AppFiles(app, home.data().resolve(app), carrying));
    }

    private Path fresh(String kind) {
        return home.work().resolve("run").resolve(kind + "-" + serial.incrementAndGet());
    }

    private void later(Runnable job) {
        var unused = pruning.schedule(job, PRUNE_MILLIS, MILLISECONDS);
    }

    private static ScheduledThreadPoolExecutor executor(String name) {
        ThreadFactory daemons = job -> {
            Thread thread = new Thread(job, name);
            thread.setDaemon(true);
            return thread;
        };
        var executor = new ScheduledThreadPoolExecutor(1, daemons, new ThreadPoolExecutor.DiscardPolicy());
        executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        // A thread that was made on demand could inherit an app's loader.
        executor.prestartAllCoreThreads();
        return executor;
    }
}
