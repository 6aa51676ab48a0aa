package dev.berth.feature.releases;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.DurableFiles;
import dev.berth.core.config.Faults;
import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Settings;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.Journal;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.routing.WebServer;
import dev.berth.core.snapshot.KeptReleases;
import dev.berth.core.verdict.Heap;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Gives each app a journal, and once a second looks at how its serving generation answers. */
public final class ReleasesFeature implements Feature {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final int SECONDS_BETWEEN_SAVES = 60;

    private final Map<String, AppJournal> journals = new ConcurrentHashMap<>();
    private Path data;
    private volatile boolean closed;
    private long seconds;

    @Override
    public void open(Home home, Settings settings, WebServer web) {
        data = home.data();

        // One thread each, so that a slow disk delays no alarm.

        everySecond(() -> journals.values().forEach(AppJournal::judge));
        everySecond(this::saveAndSync);
    }

    @Override
    public Optional<Journal> journal(String app, KeptReleases kept) {
        AppJournal journal = new AppJournal(app, data.resolve(app).resolve("history"), kept);
        journals.put(app, journal);
        return Optional.of(journal);
    }

    @Override
    public Hooks attach(NewGeneration generation) {
        RequestCounter counter =
                new RequestCounter(generation.number(), Objects.requireNonNull(journals.get(generation.app())));
        generation.context().errors.setListener(counter::uncaught);
        return counter;
    }

    @Override
    public void close() {
        closed = true;
        journals.values().forEach(ReleasesFeature::sync);
    }

    /**
     * It leaves a full heap alone, since what room there is goes to retiring the app that has filled it. A scheduled
     * executor would not do: running out of heap can leave its queue locked for good, and the cures then hang on that.
     */
    private void everySecond(Runnable task) {
        DaemonThreads.start("berth-releases", Faults.restarting(() -> {
            for (LockSupport.parkNanos(SECOND); !closed; LockSupport.parkNanos(SECOND)) {
                if (!Heap.looksFull()) {
                    task.run();
                }
            }
        }));
    }

    private void saveAndSync() {
        if (++seconds % SECONDS_BETWEEN_SAVES == 0) {
            journals.values().forEach(AppJournal::saveCounts);
        }
        journals.values().forEach(ReleasesFeature::sync);
    }

    private static void sync(AppJournal journal) {
        for (Path path : journal.tidy()) {
            try {
                DurableFiles.sync(path);
            } catch (NoSuchFileException trimmed) {
                // A burst of entries has pushed it out already.
            } catch (IOException e) {
                Log.warn(path + " could not be synced to the disk: " + e);
            }
        }
    }
}
