package dev.berth.core.deploy;

import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.watch.Drop;
import dev.berth.core.watch.DropFolder;
import dev.berth.core.watch.Watcher;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The two commands that change deploy/. They pause the watcher, so that each change is acted on once. */
final class DropCommands {
    private final Apps apps;
    private final Watcher watcher;
    private final DropFolder folder;

    DropCommands(Apps apps, Watcher watcher, DropFolder folder) {
        this.apps = apps;
        this.watcher = watcher;
        this.folder = folder;
    }

    Deployed deploy(String name, Path source) throws Refusal {
        DropFolder.checkName(name);
        folder.checkWritable();
        App app = apps.named(name);
        Path staged = folder.stage(source);
        try {
            List<Path> setAside = new ArrayList<>();
            app.callSuperseding(() -> setAside.addAll(serveThenInstall(app, staged)));
            return new Deployed(app.status(), setAside);
        } finally {
            folder.discard(staged);
        }
    }

    private List<Path> serveThenInstall(App app, Path staged) throws Refusal {
        app.takePath();
        try {
            app.run(app.state(), Command.DEPLOY, staged);
        } catch (Refusal refusal) {
            if (app.state().serving() == null) {
                app.releasePath();
            }
            throw refusal;
        }
        watcher.pause(app.name);
        try {
            return report(app, folder.install(app.name, staged));
        } catch (Refusal refusal) {
            throw new Refusal(
                    "The new version serves, but only until a restart. "
                            + refusal.problem().what(),
                    refusal.problem().action());
        } finally {
            adopt(app, watcher.resume(app.name));
        }
    }

    /** The new drop serves already. Where it could not be installed, the app must not count as removed. */
    private static void adopt(App app, Optional<Drop> drop) {
        DropReport report = drop.map(DropReport::complete).orElse(DropReport.ARRIVING);
        Version serving = Objects.requireNonNull(app.state().serving())
                .withTouched(drop.map(Drop::touched).orElse(0L));
        app.update(state -> state.withDrop(report).withServing(serving));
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
                app.run(app.state(), Command.DROP_CHANGED, null);
            }
        });
        app.generations.retired().join();
    }

    private static List<Path> report(App app, List<Path> setAside) {
        setAside.forEach(path -> Log.info(app.name + "'s earlier drop is set aside as " + path));
        return setAside;
    }
}
