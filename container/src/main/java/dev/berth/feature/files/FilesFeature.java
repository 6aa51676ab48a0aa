package dev.berth.feature.files;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.DurableFiles;
import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Settings;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.routing.WebServer;
import dev.berth.core.snapshot.Root;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.snapshot.SnapshotSettings;
import dev.berth.core.watch.DropFolder;
import dev.berth.core.watch.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** Keeps each app's root under {@code data/}, so that the files which it writes there last, and keep their paths. */
public final class FilesFeature implements Feature, Root.Factory {
    private final Map<String, AppFiles> apps = new ConcurrentHashMap<>();
    private Home home;
    private ScheduledThreadPoolExecutor housekeeping;
    private Duration spareTime;

    /** Migrates every app. It also clears up after a kill for those that have no drop, and so will not start. */
    @Override
    public void open(Home home, Settings settings, WebServer web) throws IOException {
        this.home = home;
        spareTime = settings.get(SnapshotSettings.PREPARED_TIME);
        housekeeping = DaemonThreads.scheduler("berth-files");
        housekeeping.setRemoveOnCancelPolicy(true);
        Set<String> dropped = droppedApps();
        for (String app : Listing.names(home.data())) {
            Path folder = home.data().resolve(app);
            try {
                if (Files.exists(folder.resolve("roots")) || (!dropped.contains(app) && RootFolders.anyInUse(folder))) {
                    filesOf(app).recover();
                }
            } catch (IOException e) {
                Log.warn(app + ": the roots that were left behind could not be cleared up: " + e);
            }
        }
    }

    private Set<String> droppedApps() {
        try {
            return new DropFolder(home).apps();
        } catch (IOException reportedByTheWatcher) {
            return Set.of();
        }
    }

    @Override
    public Optional<Root.Factory> roots() {
        return Optional.of(this);
    }

    @Override
    public Root create(String app, Snapshot snapshot, boolean overlap) throws IOException {
        return filesOf(app).create(snapshot, overlap);
    }

    @Override
    public Optional<Path> nextDir(String app, boolean overlap) {
        return Optional.of(filesOf(app).nextRoot(overlap).dir);
    }

    @Override
    public void close() {
        housekeeping.shutdown();
    }

    @Override
    public Hooks attach(NewGeneration generation) {
        AppFiles files = filesOf(generation.app());
        return new Hooks() {
            @Override
            public Optional<String> claim(boolean libChanges) {
                try {
                    return files.anyOwnFile().map(path -> "keeps " + path + " under its root");
                } catch (IOException e) {
                    return Optional.of("has a root that cannot be read");
                }
            }
        };
    }

    /** A URL would spell the # of {@code a#b} as %23, and many apps take a resource's URL for a path. So a link stands in. */
    private Path folderOf(String app) {
        Path folder = home.data().resolve(app);
        if (!app.contains("#")) {
            return folder;
        }
        Path link = home.data()
                .resolve(".links")
                .resolve(app.replace('#', '-') + "-" + Integer.toHexString(app.hashCode()));
        try {
            DurableFiles.createDirectories(folder);
            if (!Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
                DurableFiles.createDirectories(link.resolveSibling(""));
                Files.createSymbolicLink(link, Path.of("..", app));
            }
            // A copy of data/ may have made a folder of the link.
            return Files.isSameFile(link, folder) ? link : folder;
        } catch (IOException e) {
            return folder; // Making the root there says what is wrong with the disk.
        }
    }

    private AppFiles filesOf(String app) {
        return apps.computeIfAbsent(
                app, name -> new AppFiles(app, folderOf(app), new SpareCopy(housekeeping, spareTime)));
    }
}
