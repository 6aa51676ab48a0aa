package dev.berth.core.deploy;

import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.watch.DropFolder;
import dev.berth.core.watch.Watcher;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The two commands that change deploy/. The watcher looks away meanwhile, so that each change is acted on once. */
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
            app.serial.now(() -> setAside.addAll(serveThenInstall(app, staged)));
            return new Deployed(app.status(), setAside);
        } finally {
            folder.discard(staged);
        }
    }

    private List<Path> serveThenInstall(App app, Path staged) throws Refusal {
        app.appear();
        try {
            app.deployer.deploy(staged);
        } catch (Refusal refusal) {
            if (app.generations.serving() == null && watcher.current(app.name).isEmpty()) {
                app.vanish();
                app.withdraw();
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
            app.installed(watcher.resume(app.name).orElse(null));
        }
    }

    void undeploy(App app) throws Refusal {
        folder.checkWritable();
        app.serial.now(() -> {
            watcher.pause(app.name);
            try {
                report(app, folder.remove(app.name));
                app.vanish();
            } finally {
                watcher.resume(app.name).ifPresent(app::dropped);
            }
            app.undeploy();
        });
        app.generations.retired().join();
    }

    private static List<Path> report(App app, List<Path> setAside) {
        setAside.forEach(path -> Log.info(app.name + "'s earlier drop is set aside as " + path));
        return setAside;
    }
}
