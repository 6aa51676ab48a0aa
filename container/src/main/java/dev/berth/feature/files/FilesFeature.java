package dev.berth.feature.files;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Home;
import dev.berth.core.config.Settings;
import dev.berth.core.extension.Feature;
import dev.berth.core.routing.WebServer;
import dev.berth.core.snapshot.Root;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.watch.Listing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;

/** Keeps each generation's root under {@code data/}, and carries the app's own files from one root to the next. */
public final class FilesFeature implements Feature {
    private final Map<String, AppFiles> apps = new ConcurrentHashMap<>();
    private final ScheduledExecutorService background = DaemonThreads.scheduler("berth-files");
    private Home home;

    @Override
    public void open(Home home, Settings settings, WebServer web) throws IOException {
        this.home = home;
        for (String app : Listing.names(home.data())) {
            background.execute(filesOf(app)::recover);
        }
    }

    @Override
    public Optional<Root.Factory> roots() {
        return Optional.of((app, generation, snapshot) -> {
            AppFiles files = filesOf(app);
            return new KeptRoot(files, files.create(generation, snapshot));
        });
    }

    @Override
    public void close() {
        background.shutdown();
        try {
            var unused = background.awaitTermination(30, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private AppFiles filesOf(String app) {
        return apps.computeIfAbsent(app, name -> new AppFiles(app, home.data().resolve(app), background));
    }

    private record KeptRoot(AppFiles files, RootFolder folder) implements Root {
        @Override
        public Path dir() {
            return folder.root();
        }

        @Override
        public void beforeSwitch() {
            files.started(folder);
        }

        @Override
        public void showPages(Snapshot edited) throws IOException {
            files.showPages(folder, edited);
        }

        @Override
        public void close() {
            files.retire(folder);
        }
    }
}
