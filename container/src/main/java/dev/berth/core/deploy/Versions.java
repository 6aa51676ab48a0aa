package dev.berth.core.deploy;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.snapshot.SnapshotStore;
import dev.berth.core.watch.Drop;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the version that a step of one app asks for, from the app's drop, history and settings. It runs no app code. */
final class Versions {
    private final String app;
    private final Home home;
    private final List<Setting<?>> knownSettings;
    private final SnapshotStore store;
    private final SharedLoaders shared;

    Versions(String app, Home home, List<Setting<?>> knownSettings, SnapshotStore store, SharedLoaders shared) {
        this.app = app;
        this.home = home;
        this.knownSettings = knownSettings;
        this.store = store;
        this.shared = shared;
    }

    /** Null where there is no such version. The caller closes the result. */
    @Nullable
    Version make(Step.Serve step, AppState state, @Nullable Path upload) throws Refusal {
        Version serving = state.serving();
        return switch (step.source()) {
            case DROP -> ofDrop(state.drop());
            case UPLOAD -> {
                Settings settings = settings();
                yield version(store.take(app, Objects.requireNonNull(upload), settings), settings, 0, null);
            }
            case SERVING -> serving == null ? null : ofServing(serving, step.when());
            case EARLIER ->
                serving == null ? null : earlierThan(serving, state.drop().drop());
            case LAST_GOOD -> ofHistory(store.lastGood(app), 0, null);
            case LAST_GOOD_SETTINGS -> withLastGoodSettings();
        };
    }

    /** Makes a rollback last across restarts, or ends it. */
    void saveRollback(Version serving) {
        if (serving.rolledBackFrom() == null) {
            store.unpin(app);
        } else {
            store.pin(app, serving.rolledBackFrom(), serving.snapshot());
        }
    }

    /** Makes this version the last good one. */
    void addToHistory(Version serving) {
        store.served(app, serving.snapshot());
        store.keepSettings(app, serving.settings().asWritten());
    }

    void forgetHistory() {
        store.forget(app);
    }

    private @Nullable Version ofDrop(DropReport report) throws Refusal {
        if (report.problem() != null) {
            throw new Refusal(report.problem());
        }
        Drop drop = Objects.requireNonNull(report.drop());
        Settings settings = settings();
        try (Snapshot snapshot = takeIfUnchanged(drop, settings)) {
            if (snapshot == null) {
                return null;
            }
            String identity = identity(drop, snapshot);
            Optional<Snapshot> pinned = store.pinned(app, identity);
            return version(
                    pinned.orElseGet(snapshot::share), settings, drop.touched(), pinned.isPresent() ? identity : null);
        }
    }

    /** Null where the drop changed while it was copied. The watcher reports it again once it is complete. */
    private @Nullable Snapshot takeIfUnchanged(Drop drop, Settings settings) throws Refusal {
        try {
            Snapshot snapshot = store.take(app, drop.path(), settings);
            if (drop.unchanged()) {
                return snapshot;
            }
            snapshot.close();
        } catch (Refusal refusal) {
            if (drop.unchanged()) {
                throw refusal;
            }
        }
        return null;
    }

    /** A broken settings file refuses a reload, but must not keep an app on a shared loader that should unload. */
    private Version ofServing(Version serving, Step.When when) throws Refusal {
        try {
            return serving.copy(settings(), shared.currentName());
        } catch (Refusal broken) {
            if (when == Step.When.ALWAYS) {
                throw broken;
            }
            return serving.copy(serving.settings(), shared.currentName());
        }
    }

    private @Nullable Version withLastGoodSettings() throws Refusal {
        Path file = store.lastGoodSettings(app);
        if (!Files.exists(file)) {
            return null;
        }
        Settings kept = Settings.ofFile(file, knownSettings, System.getenv());
        try {
            if (kept.sameAs(settings())) {
                return null;
            }
        } catch (Refusal broken) {
            // That is what they were kept for.
        }
        return store.lastGood(app)
                .map(snapshot -> version(snapshot, kept, 0, null))
                .orElse(null);
    }

    private @Nullable Version earlierThan(Version serving, @Nullable Drop drop) throws Refusal {
        String identity = drop == null ? "" : identity(drop);
        return ofHistory(store.previousGood(app, serving.snapshot()), drop == null ? 0 : drop.touched(), identity);
    }

    private @Nullable Version ofHistory(Optional<Snapshot> found, long touched, @Nullable String rolledBackFrom)
            throws Refusal {
        try (Snapshot snapshot = found.orElse(null)) {
            if (snapshot == null) {
                return null;
            }
            Settings settings = settings();
            return version(snapshot.share(), settings, touched, rolledBackFrom);
        }
    }

    /** A drop that cannot be taken has no identity. While it stays so, the last good snapshot serves in any case. */
    private String identity(Drop drop) {
        try (Snapshot snapshot = store.take(app, drop.path(), settings())) {
            return identity(drop, snapshot);
        } catch (Refusal broken) {
            return "";
        }
    }

    /** A rollback holds while this stays the same. Dropping the same WAR again ends it too. */
    private static String identity(Drop drop, Snapshot snapshot) {
        return snapshot.id() + "@" + drop.touched();
    }

    private Version version(Snapshot snapshot, Settings settings, long touched, @Nullable String rolledBackFrom) {
        return new Version(snapshot, settings, shared.currentName(), touched, rolledBackFrom);
    }

    private Settings settings() throws Refusal {
        return Settings.ofApp(home, app, knownSettings);
    }
}
