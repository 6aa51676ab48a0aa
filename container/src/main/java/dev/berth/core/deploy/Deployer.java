package dev.berth.core.deploy;

import dev.berth.core.config.Log;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.snapshot.SnapshotStore;
import dev.berth.core.watch.Drop;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides which version of one app should serve. Its methods run on the app's {@link Serial}. */
final class Deployer {
    private static final long UNKNOWN = Long.MIN_VALUE;

    private final String app;
    private final Parts parts;
    private final SnapshotStore store;
    private final Generations generations;
    private final Succession succession;
    private volatile @Nullable Problem problem;
    private volatile boolean rolledBack;

    /** The time stamp of the drop that last served. People touch a WAR or a web.xml to reload. */
    private long touched;

    Deployer(String app, Parts parts, Generations generations) {
        this.app = app;
        this.parts = parts;
        this.store = parts.store();
        this.generations = generations;
        this.succession = new Succession(app, parts, generations);
    }

    /** Brings the app in line with its drop. */
    void follow(Drop drop) throws Refusal {
        attempt(() -> {
            Settings settings = settings();
            try (Snapshot snapshot = takeWhole(drop, settings)) {
                if (snapshot != null) {
                    try (Snapshot pinned =
                            store.pinned(app, identity(drop, snapshot)).orElse(null)) {
                        serve(new Version(pinned == null ? snapshot : pinned, settings), drop);
                        setRolledBack(pinned != null);
                    }
                }
            }
        });
    }

    /** Null where the drop changed while it was copied. The watcher reports it again once it is complete. */
    private @Nullable Snapshot takeWhole(Drop drop, Settings settings) throws Refusal {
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

    private void serve(Version version, Drop drop) throws Refusal {
        Snapshot.Change change = drop.touched() == touched ? changeTo(version) : Snapshot.Change.CODE;
        if (change == Snapshot.Change.PAGES && !drop.isWar()) {
            logNotes(version);
            generations.showPages(version.snapshot());
        } else if (change != Snapshot.Change.NONE) {
            replace(version);
        }
        touched = drop.touched();
        problem = null;
    }

    private Snapshot.Change changeTo(Version version) {
        Version now = generations.servingVersion();
        return now == null || !now.settings().sameAs(version.settings()) || !generations.onCurrentSharedLoader()
                ? Snapshot.Change.CODE
                : version.snapshot().since(now.snapshot());
    }

    /** After a change to lib/ or to the settings, which may also be what a refused drop was waiting for. */
    void reconsider(@Nullable Drop drop) throws Refusal {
        try {
            Settings current = readableSettings();
            if (drop != null && (current == null || !succession.failedWith(current))) {
                follow(drop);
            }
        } finally {
            Version now = generations.servingVersion();
            if (now != null) {
                Version wanted =
                        new Version(now.snapshot(), Objects.requireNonNullElse(readableSettings(), now.settings()));
                if (changeTo(wanted) != Snapshot.Change.NONE && !succession.failedWith(wanted)) {
                    attempt(() -> succession.replace(wanted));
                }
            }
        }
    }

    void stalled(Problem why) throws Refusal {
        attempt(() -> {
            throw new Refusal(why);
        });
    }

    /** Serves a WAR or directory that is not in deploy/ yet. */
    void deploy(Path source) throws Refusal {
        attempt(() -> {
            Settings settings = settings();
            try (Snapshot snapshot = store.take(app, source, settings)) {
                replace(new Version(snapshot, settings));
            }
            setRolledBack(false);
            problem = null;
        });
    }

    void adopt(@Nullable Drop drop) {
        touched = drop == null ? UNKNOWN : drop.touched();
    }

    /** A new generation of what serves, or of the drop where nothing does. */
    void reload(@Nullable Drop drop) throws Refusal {
        Version now = generations.servingVersion();
        if (drop != null && (now == null || problem != null)) {
            touched = UNKNOWN;
            follow(drop);
        } else if (now != null) {
            attempt(() -> succession.replace(new Version(now.snapshot(), settings())));
        } else {
            throw new Refusal(app + " has no complete drop yet.", "");
        }
    }

    void rollBack(@Nullable Drop drop) throws Refusal {
        Version now = generations.servingVersion();
        try (Snapshot earlier =
                now == null ? null : store.previousGood(app, now.snapshot()).orElse(null)) {
            if (earlier == null) {
                throw new Refusal(app + " has no earlier snapshot to return to.", "Deploy the version that you want.");
            }
            String dropId = identity(drop);
            attempt(() -> succession.replace(new Version(earlier, settings())));
            store.pin(app, dropId, earlier);
            adopt(drop);
            rolledBack = true;
            problem = null;
        }
    }

    /** A drop that cannot be taken has no identity. While it stays so, the last good snapshot serves in any case. */
    private String identity(@Nullable Drop drop) {
        if (drop == null) {
            return "";
        }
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

    void forget() {
        store.forget(app);
        problem = null;
        rolledBack = false;
    }

    private void replace(Version version) throws Refusal {
        logNotes(version);
        succession.replace(version);
    }

    private void logNotes(Version version) {
        version.snapshot().notes().forEach(note -> Log.info(app + ": " + note));
    }

    /** Reports a refusal, and sees to it that the app serves if any version of it can. */
    private void attempt(Serial.Job job) throws Refusal {
        String before = generations.servingName();
        if (before == null) {
            generations.route.hold(parts.settings().get(DeploySettings.HOLD_TIME));
        }
        succession.forgetFailure();
        try {
            job.run();
        } catch (Refusal refusal) {
            Problem found =
                    parts.outcomes().refused(app, succession.failed(), before, generations.servingName(), refusal);
            if (before == null) {
                serveLastGood();
            }
            problem = found;
            throw new Refusal(found);
        } catch (RuntimeException | Error fault) {
            problem = new Problem("Berth itself failed: " + fault + ".", "See its log.");
            throw fault;
        } finally {
            if (generations.serving() == null && problem != null) {
                generations.route.refuse();
            }
        }
    }

    void serveLastGood() {
        try (Snapshot good = store.lastGood(app).orElse(null)) {
            if (good != null) {
                Version version = new Version(good, settings());
                if (!succession.failedWith(version)) {
                    succession.replace(version);
                    Log.warn(generations.servingName() + " is the last good snapshot, and serves in place of the drop");
                }
            }
        } catch (Refusal refusal) {
            Log.warn(app + "'s last good snapshot does not start either. "
                    + refusal.problem().what());
        }
    }

    private void setRolledBack(boolean pinned) {
        rolledBack = pinned;
        if (!pinned) {
            store.unpin(app);
        }
    }

    private Settings settings() throws Refusal {
        return Settings.ofApp(parts.home(), app, KnownSettings.APP);
    }

    private @Nullable Settings readableSettings() {
        try {
            return settings();
        } catch (Refusal broken) {
            return null;
        }
    }

    @Nullable
    Problem problem() {
        return problem;
    }

    boolean rolledBack() {
        return rolledBack;
    }
}
