package dev.berth.core.snapshot;

import dev.berth.core.config.Log;
import dev.berth.core.config.SettingsFile;
import dev.berth.core.snapshot.ReleaseList.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The snapshots of one app that have served and can serve again, with a rollback's pin and the last good settings. A
 * fault of the disk is logged and never thrown, since the app can serve without any of these.
 */
public final class KeptReleases {
    private static final String LIST = "history";
    private static final String PIN = "pin";
    private static final String UNDEPLOYED = "undeployed";

    private final Path folder;
    private final int limit;
    /** Its lock guards this object too. */
    private final AppSnapshots snapshots;

    private final ReleaseList releases = new ReleaseList();
    private final Map<String, String> pin = new LinkedHashMap<>();
    private @Nullable Map<String, String> keptSettings;
    private boolean undeployed;
    private volatile Summary summary = new Summary(Set.of(), Optional.empty());
    private volatile boolean loaded;

    /** How a snapshot comes to serve. */
    public enum As {
        /** It was deployed. */
        NEW,
        /** It has been restarted or rolled back to, and keeps its place. */
        AGAIN,
        /** It is the current release with edited pages. */
        EDIT
    }

    /** It is read without the lock, so that no report waits for a drop that is being copied. */
    private record Summary(Set<String> ids, Optional<String> rollbackTarget) {}

    private interface Update {
        void run() throws IOException;
    }

    private interface Search<T> {
        Optional<T> run() throws IOException;
    }

    KeptReleases(Path folder, int limit, AppSnapshots snapshots) {
        this.folder = folder;
        this.limit = limit;
        this.snapshots = snapshots;
    }

    /** Makes an open snapshot the app's last good one. Call it after the switch. */
    public void served(Snapshot snapshot, As as) {
        update(() -> {
            Map<String, String> before = releases.rows();
            releases.served(snapshot.id(), as, limit);
            summary = summarise();
            if (!releases.rows().equals(before) || !snapshots.isSaved(snapshot)) {
                snapshots.pruneLater();
                snapshots.save(snapshot);
                RecordFile.write(folder.resolve(LIST), releases.rows());
            }
            if (undeployed) {
                undeployed = false;
                Files.deleteIfExists(folder.resolve(UNDEPLOYED));
            }
        });
    }

    /** The app's drop has gone. Its releases stay, but none serves in place of a later drop that is refused. */
    public void undeployed() {
        unpin();
        update(() -> {
            if (!undeployed && releases.current().isPresent()) {
                undeployed = true;
                Files.write(folder.resolve(UNDEPLOYED), new byte[0]);
                Files.deleteIfExists(settingsFile());
            }
        });
    }

    /** The id of the release that served last, unless the app has been undeployed since. */
    public Optional<String> current() {
        return find(() -> releases.current().filter(now -> !undeployed).map(now -> now.id));
    }

    /** The id that the release of this snapshot has, or will have once it serves. */
    public String releaseOf(Snapshot snapshot) {
        return find(() -> releases.find(snapshot.id())).map(found -> found.id).orElse(snapshot.id());
    }

    /** The ids of the releases. */
    public Set<String> ids() {
        return summary().ids();
    }

    /** The id of the release that a rollback returns to. */
    public Optional<String> rollbackTarget() {
        return summary().rollbackTarget();
    }

    /** The snapshot that served last and is still whole. */
    public Optional<Snapshot> lastGood() {
        return find(() -> undeployed ? Optional.empty() : lastWhole());
    }

    public Optional<Snapshot> open(String release) {
        return find(() -> {
            Release found = releases.withId(release).orElse(null);
            return found == null ? Optional.empty() : snapshots.reopen(forRollback(found));
        });
    }

    /** Records, across restarts, that this snapshot serves for as long as the drop has that identity. */
    public void pin(String drop, Snapshot snapshot) {
        update(() -> {
            snapshots.save(snapshot);
            RecordFile.write(folder.resolve(PIN), Map.of(drop, snapshot.id()));
            pin.clear();
            pin.put(drop, snapshot.id());
        });
    }

    public Optional<Snapshot> pinned(String drop) {
        return find(() -> {
            String id = pin.get(drop);
            return id == null ? Optional.empty() : snapshots.reopen(id);
        });
    }

    public void unpin() {
        update(() -> {
            pin.clear();
            Files.deleteIfExists(folder.resolve(PIN));
        });
    }

    /** Keeps the settings with which the app serves, for a launch at which its settings file is broken. */
    public void keepSettings(Map<String, String> asWritten) {
        update(() -> {
            if (!asWritten.equals(keptSettings) || !Files.exists(settingsFile())) {
                SettingsFile.write(settingsFile(), asWritten);
                keptSettings = asWritten;
            }
        });
    }

    public Path settingsFile() {
        return folder.resolve("settings.properties");
    }

    /** The snapshots that must not be pruned. The caller holds the lock. */
    Set<String> snapshotIds() throws IOException {
        load();
        Set<String> ids = new HashSet<>(pin.values());
        releases.byUse().forEach(release -> ids.addAll(List.of(release.id, release.latest)));
        return ids;
    }

    private Summary summary() {
        if (!loaded) {
            update(() -> {});
        }
        return summary;
    }

    private Summary summarise() {
        return new Summary(
                Set.copyOf(releases.rows().keySet()), releases.rollbackTarget().map(release -> release.id));
    }

    /** A release returns with the pages that it showed last. A rollback to the current one undoes their edits. */
    private String forRollback(Release release) {
        return current().equals(Optional.of(release.id)) ? release.id : release.latest;
    }

    private Optional<Snapshot> lastWhole() throws IOException {
        for (Release release : releases.byUse()) {
            Optional<Snapshot> snapshot = snapshots.reopen(release.latest);
            if (snapshot.isPresent()) {
                return snapshot;
            }
        }
        return Optional.empty();
    }

    private void load() throws IOException {
        if (!loaded && Files.exists(folder)) {
            RecordFile.read(folder.resolve(PIN)).ifPresent(pin::putAll);
            RecordFile.read(folder.resolve(LIST)).ifPresent(releases::read);
            undeployed = Files.exists(folder.resolve(UNDEPLOYED));
            summary = summarise();
        }
        loaded = true;
    }

    private void update(Update update) {
        synchronized (snapshots) {
            try {
                load();
                update.run();
            } catch (IOException e) {
                Log.warn("The releases of " + folder.getFileName()
                        + " could not be written, so a restart may not find them: " + e);
            }
        }
    }

    private <T> Optional<T> find(Search<T> search) {
        synchronized (snapshots) {
            try {
                load();
                return search.run();
            } catch (IOException e) {
                Log.warn("The releases of " + folder.getFileName() + " could not be read: " + e);
                return Optional.empty();
            }
        }
    }
}
