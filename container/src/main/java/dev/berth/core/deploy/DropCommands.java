package dev.berth.core.deploy;

import dev.berth.core.config.Log;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.history.Cause;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.snapshot.SnapshotStore;
import dev.berth.core.watch.Drop;
import dev.berth.core.watch.DropFolder;
import dev.berth.core.watch.Watcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.function.IORunnable;

/** The commands that change deploy/. They pause the watcher, so that each change is acted on once. */
final class DropCommands {
    private final Apps apps;
    private final Watcher watcher;
    private final DropFolder folder;

    DropCommands(Apps apps, Watcher watcher, DropFolder folder) {
        this.apps = apps;
        this.watcher = watcher;
        this.folder = folder;
    }

    Deployed deploy(String name, Upload upload) throws Refusal {
        DropFolder.checkName(name);
        folder.checkWritable();
        Path staged = folder.stage(upload.source());
        return deploy(apps.named(name), Cause.DEPLOY, new Upload(staged, upload.fileName(), upload.watch()));
    }

    /** Brings an undeployed app back, with a kept release as its drop. */
    void restore(App app, String release) throws Refusal {
        folder.checkWritable();
        Path staged = folder.stage();
        try (Snapshot snapshot = app.versions.open(release)) {
            snapshot.copyTo(staged);
        } catch (IOException e) {
            folder.discard(staged);
            throw SnapshotStore.failure("That release", e);
        }
        deploy(app, Cause.ROLLBACK, Upload.of(staged));
    }

    private Deployed deploy(App app, Cause cause, Upload staged) throws Refusal {
        List<Path> setAside = new ArrayList<>();
        CompletableFuture<Optional<ReleaseWatch.Watch>> begun = new CompletableFuture<>();
        try {
            app.callSuperseding(() -> {
                if (staged.watch() != null && app.state().stopped()) {
                    throw new Refusal(app.name + " is stopped, so there is nothing to watch.", "Start it first.");
                }
                setAside.addAll(serveThenInstall(app, cause, staged));
                begun.complete(app.watch.current());
            });
        } finally {
            folder.discard(staged.source());
        }
        ReleaseWatch.Watch watch = begun.join().orElse(null);
        Optional<Problem> failure = watch == null || staged.watch() == null
                ? Optional.empty()
                : watch.outcome().join();
        if (failure.isPresent()) {
            throw new Refusal(failure.get());
        }
        return new Deployed(app.status(), setAside, watch == null ? null : watch.time());
    }

    private List<Path> serveThenInstall(App app, Cause cause, Upload staged) throws Refusal {
        app.takePath();
        try {
            app.run(new Task(Command.DEPLOY, cause, staged, null));
        } catch (Refusal refusal) {
            AppState.Refused refused = app.state().refused();
            if (!app.serves() && app.releasePath()) {
                app.update(state -> state.withRefused(refused));
            }
            throw refusal;
        }
        watcher.pause(app.name);
        try {
            return report(app, folder.install(app.name, staged.source()));
        } catch (Refusal refusal) {
            throw new Refusal(
                    "The new version serves, but only until a restart. "
                            + refusal.problem().what(),
                    refusal.problem().action());
        } finally {
            adopt(app, watcher.resume(app.name));
        }
    }

    /** The new drop serves already, unless the app is stopped. Where it could not be installed, the app must not count as removed. */
    private static void adopt(App app, Optional<Drop> drop) {
        DropReport report = drop.map(DropReport::complete).orElse(DropReport.ARRIVING);
        long touched = drop.map(Drop::touched).orElse(0L);
        Version serving = app.state().serving();
        app.update(state -> state.withDrop(report).withServing(serving == null ? null : serving.withTouched(touched)));
    }

    void edit(String name, Command command, IORunnable edit) throws Refusal {
        DropFolder.checkName(name);
        App app = apps.named(name);
        app.queue.call(() -> {
            Optional<Drop> drop;
            watcher.pause(name);
            try {
                edit.run();
            } catch (IOException | UncheckedIOException e) {
                throw SnapshotStore.failure("The files of " + name, e);
            } finally {
                drop = watcher.resume(name);
            }
            DropReport report = DropReport.complete(drop.orElseThrow());
            app.takePath();
            app.update(state -> state.withDrop(report));
            app.run(new Task(command, Cause.DROP));
        });
    }

    void undeploy(App app) throws Refusal {
        folder.checkWritable();
        app.callSuperseding(() -> {
            if (app.state().stopping()) {
                throw new Refusal(Policy.STOPPING);
            }
            watcher.pause(app.name);
            try {
                report(app, folder.remove(app.name));
                app.update(state -> state.withDrop(DropReport.ABSENT));
            } finally {
                watcher.resume(app.name).ifPresent(apps::dropped);
            }
            if (app.state().drop().status() == DropReport.Status.ABSENT) {
                app.run(new Task(Command.DROP_CHANGED, Cause.UNDEPLOY));
                app.setStopped(false);
                app.update(state -> state.withRefused(null));
            }
        });
        app.generations.retired().join();
    }

    private static List<Path> report(App app, List<Path> setAside) {
        setAside.forEach(path -> Log.info(app.name + "'s earlier drop is set aside as " + path));
        return setAside;
    }
}
