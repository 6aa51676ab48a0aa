package dev.berth.core.deploy;

import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.history.Attempt;
import dev.berth.core.history.Cause;
import dev.berth.core.snapshot.KeptReleases;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.snapshot.SnapshotStore;
import dev.berth.core.watch.Drop;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the version that a step of one app asks for, from the app's drop, releases and settings. It runs no app code. */
final class Versions {
    final KeptReleases kept;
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
        this.kept = store.releases(app);
    }

    /** It is known before the version is made, so that the journal can name a file that is refused. */
    Attempt attemptOf(Step.Source source, DropReport report, Task task) {
        Drop drop = report.drop();
        Upload upload = task.upload();
        if (source == Step.Source.DROP && drop != null) {
            return new Attempt(task.cause(), drop.path().toFile().getName(), store.digestOf(drop.path()));
        }
        if (source == Step.Source.UPLOAD && upload != null && !task.cause().isReturn()) {
            return new Attempt(task.cause(), upload.fileName(), store.digestOf(upload.source()));
        }
        return Attempt.of(source.isFallBack() ? Cause.FALLBACK : task.cause());
    }

    /** Null where there is no such version. The caller closes the result. */
    @Nullable
    Version make(Step.Serve step, AppState state, Task task, Attempt attempt) throws Refusal {
        Version serving = state.serving();
        return switch (step.source()) {
            case DROP -> ofDrop(state.drop(), attempt);
            case UPLOAD -> {
                Settings settings = settings();
                Path source = Objects.requireNonNull(task.upload()).source();
                yield version(store.take(app, source, settings), settings, attempt);
            }
            case SERVING ->
                serving == null ? null : ofServing(serving, step.when()).withAttempt(attempt);
            case EARLIER -> ofRollback(task.release(), state.drop().drop(), attempt);
            case LAST_GOOD -> kept.current().isEmpty() ? null : lastGood(settings(), attempt);
            case LAST_GOOD_SETTINGS -> withLastGoodSettings(attempt);
        };
    }

    /** Makes a rollback last across restarts, or ends it. */
    void saveRollback(Version serving) {
        if (serving.rolledBackFrom() == null) {
            kept.unpin();
        } else {
            kept.pin(serving.rolledBackFrom(), serving.snapshot());
        }
    }

    private @Nullable Version ofDrop(DropReport report, Attempt attempt) throws Refusal {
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
            String loader = shared.currentName();
            return kept.pinned(identity)
                    .map(pinned -> new Version(
                            pinned, settings, loader, drop.touched(), identity, Attempt.of(attempt.cause())))
                    .orElseGet(() -> new Version(snapshot.share(), settings, loader, drop.touched(), null, attempt));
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

    private @Nullable Version withLastGoodSettings(Attempt attempt) throws Refusal {
        if (!Files.exists(kept.settingsFile())) {
            return null;
        }
        Settings good = lastGoodSettings();
        try {
            if (good.sameAs(settings())) {
                return null;
            }
        } catch (Refusal broken) {
            // That is what they were kept for.
        }
        return lastGood(good, attempt);
    }

    private @Nullable Version lastGood(Settings settings, Attempt attempt) {
        return kept.lastGood()
                .map(snapshot -> version(snapshot, settings, attempt))
                .orElse(null);
    }

    private @Nullable Version ofRollback(@Nullable String release, @Nullable Drop drop, Attempt attempt)
            throws Refusal {
        if (release == null) {
            return null;
        }
        try (Snapshot snapshot = open(release)) {
            Settings settings = settingsForRollback();
            String identity = drop == null ? "" : identity(drop, settings);
            boolean isTheDrop = drop != null && identity.equals(identity(drop, snapshot));
            long touched = drop == null ? 0 : drop.touched();
            return new Version(
                    snapshot.share(), settings, shared.currentName(), touched, isTheDrop ? null : identity, attempt);
        }
    }

    /** A broken settings file must not stand in the way. */
    private Settings settingsForRollback() throws Refusal {
        try {
            return settings();
        } catch (Refusal broken) {
            if (!Files.exists(kept.settingsFile())) {
                throw broken;
            }
            Log.warn(app + " is rolled back with its last good settings.", broken.problem());
            return lastGoodSettings();
        }
    }

    private Settings lastGoodSettings() throws Refusal {
        return Settings.ofFile(kept.settingsFile(), knownSettings, System.getenv());
    }

    Snapshot open(String release) throws Refusal {
        return kept.open(release)
                .orElseThrow(() -> new Refusal(
                        "The copy of that release in work/ is damaged.", "Choose another, or deploy its file again."));
    }

    /** A drop that cannot be taken has no identity. While it stays so, the last good snapshot serves in any case. */
    private String identity(Drop drop, Settings settings) {
        try (Snapshot snapshot = store.take(app, drop.path(), settings)) {
            return identity(drop, snapshot);
        } catch (Refusal broken) {
            return "";
        }
    }

    /** A rollback holds while this stays the same. Dropping the same WAR again ends it too. */
    private static String identity(Drop drop, Snapshot snapshot) {
        return snapshot.id() + "@" + drop.touched();
    }

    private Version version(Snapshot snapshot, Settings settings, Attempt attempt) {
        return new Version(snapshot, settings, shared.currentName(), 0, null, attempt);
    }

    private Settings settings() throws Refusal {
        return Settings.ofApp(home, app, knownSettings);
    }
}
