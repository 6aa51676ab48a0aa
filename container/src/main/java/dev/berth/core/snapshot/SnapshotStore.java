package dev.berth.core.snapshot;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.config.Sha256;
import dev.berth.core.loading.ClassScan;
import dev.berth.core.watch.DropFolder;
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
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The snapshots of every app and the copies of {@code lib/}. Any thread may call it, and no app waits for another. */
public final class SnapshotStore implements AutoCloseable {
    /** Pruning waits this long, so as not to compete with the first requests of a new generation. */
    private static final long PRUNE_MILLIS = 200;

    private final Home home;
    private final Settings settings;
    private final Draft.Editor editor;
    private final HomeLock lock;
    private final Map<String, AppSnapshots> apps = new ConcurrentHashMap<>();
    private final DropChecks checks = new DropChecks();
    private final AtomicLong scratchPaths = new AtomicLong();
    private final ScheduledExecutorService pruning = DaemonThreads.scheduler("berth-prune");
    private volatile @Nullable Problem libProblem;

    private SnapshotStore(Home home, Settings settings, Draft.Editor editor, HomeLock lock) {
        this.home = home;
        this.settings = settings;
        this.editor = editor;
        this.lock = lock;
    }

    /** Locks the home, checks its format, makes its folders, and clears up after the last Berth. */
    public static SnapshotStore open(Home home, Settings settings, Draft.Editor editor) throws Refusal {
        try {
            SnapshotStore store = new SnapshotStore(home, settings, editor, HomeLock.acquire(home));
            store.pruning.execute(WarReader::warmUp);
            store.cleanUpAfterLastRun();
            return store;
        } catch (IOException e) {
            throw unusable(home, e);
        }
    }

    public static Refusal unusable(Home home, IOException e) {
        return new Refusal(
                "The home " + home.root() + " cannot be used: " + e + ".",
                "Berth must be able to write to data/ and work/ there.");
    }

    /**
     * Copies a WAR or a directory from anywhere, checks it, and lets the editor change the copy.
     *
     * @throws IncompleteWar for a WAR that is not whole
     */
    public Snapshot take(String app, Path drop, Settings appSettings) throws Refusal {
        boolean isDirectory = Files.isDirectory(drop);
        String name = drop.startsWith(home.work())
                ? app + (isDirectory ? "" : ".war")
                : drop.toFile().getName();
        DropLimits limits = DropLimits.of(settings);
        AppSnapshots.DropReader source = isDirectory
                ? new DirectoryReader(drop, name, appSettings.get(WatchSettings.FOLLOW_LINKS), limits)
                : new WarReader(drop, name, limits);
        try {
            return snapshotsOf(app).take((blobs, notes) -> {
                NavigableMap<String, String> files = source.files(blobs, notes);
                ClassScan ownClasses = checks.check(name, files, blobs);
                editor.edit(new Draft(name, appSettings, files, blobs, ownClasses, notes, scratchPath("draft")));
                return files;
            });
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    /** The SHA-256 of a WAR. Null for a directory, and for a file that {@link #take} will refuse to read. */
    public @Nullable String digestOf(Path drop) {
        try {
            return Files.isRegularFile(drop)
                            && Files.size(drop) <= DropLimits.of(settings).bytes()
                    ? Sha256.of(drop)
                    : null;
        } catch (IOException reportedByTake) {
            return null;
        }
    }

    public LibCopy takeLib() throws Refusal {
        try {
            LibCopy libraries = copyLib();
            libProblem = null;
            return libraries;
        } catch (Refusal refusal) {
            libProblem = refusal.problem();
            throw refusal;
        }
    }

    /** Why lib/ was refused, if it was when it was last taken. */
    public Optional<Problem> libProblem() {
        return Optional.ofNullable(libProblem);
    }

    private LibCopy copyLib() throws Refusal {
        LibCopy libraries = new LibCopy(scratchPath("lib"));
        if (!Files.exists(home.lib()) && Folders.hasContent(home.work().resolve("lib"))) {
            throw new Refusal(
                    home.lib() + " is missing.", "Put it back. To do without its jars, make it an empty folder.");
        }
        List<Problem> problems = libraries.copy(home.lib());
        if (!problems.isEmpty()) {
            libraries.close();
            throw new Refusal(problems.get(0));
        }
        libraries.keepAs(home.work().resolve("lib"), scratchPath("lib"));
        return libraries;
    }

    /** Like {@link #takeLib}, for Berth's launch, where one broken jar must not keep every app from serving. */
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
            LibCopy libraries = new LibCopy(scratchPath("lib"));
            libraries
                    .copy(kept ? good : home.lib())
                    .forEach(problem -> Log.warn("A jar is left out. " + problem.what()));
            return libraries;
        }
    }

    /** A path under work/run/ that is handed out only once. The next start deletes whatever is left there. */
    public Path scratchPath(String purpose) {
        return home.work().resolve("run").resolve(purpose + "-" + scratchPaths.incrementAndGet());
    }

    public KeptReleases releases(String app) {
        return snapshotsOf(app).kept;
    }

    /** The apps that have served before, and have not been undeployed. */
    public List<String> appsWithHistory() {
        return apps.keySet().stream()
                .filter(app -> releases(app).current().isPresent())
                .toList();
    }

    @Override
    public void close() {
        pruning.shutdown();
        try {
            var unused = pruning.awaitTermination(30, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        lock.release();
    }

    /** The refusal for a failed copy. The subject is what was copied, and begins the message. */
    public static Refusal failure(String subject, Exception e) {
        String cause = e instanceof AccessDeniedException ? e.getMessage() + " is not accessible" : e.toString();
        return new Refusal(
                subject + " could not be copied: " + cause + ".",
                "Check the permissions and the free disk space, then touch the drop.");
    }

    private void cleanUpAfterLastRun() throws IOException {
        Folders.discard(home.work().resolve("run"));
        Files.createDirectories(home.work().resolve("run"));
        List<String> stored = Listing.names(Files.createDirectories(home.work().resolve("apps")));
        try {
            Set<String> dropped = new DropFolder(home).apps();
            stored.stream()
                    .filter(app -> !dropped.contains(app))
                    .forEach(app -> releases(app).undeployed());
        } catch (IOException reportedByTheWatcher) {
            // Nothing shows that an app was undeployed.
        }
        stored.forEach(app -> snapshotsOf(app).pruneLater());
    }

    private AppSnapshots snapshotsOf(String app) {
        Path folder = home.work().resolve("apps").resolve(app);
        return apps.computeIfAbsent(
                app, name -> new AppSnapshots(folder, settings.get(SnapshotSettings.KEEP_SNAPSHOTS), this::runLater));
    }

    private void runLater(Runnable job) {
        var unused = pruning.schedule(job, PRUNE_MILLIS, MILLISECONDS);
    }
}
