package dev.berth.core.deploy;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Problem;
import dev.berth.core.watch.Drop;
import dev.berth.core.watch.Watcher;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;

/** Every app that this Berth has seen. It passes each of the watcher's reports to the app that it concerns. */
final class Apps implements Watcher.Listener {
    private final Map<String, App> apps = new ConcurrentSkipListMap<>();
    private final Function<String, App> newApp;
    private final SharedLoaders sharedLoaders;
    private boolean stopping;

    Apps(Function<String, App> newApp, SharedLoaders sharedLoaders) {
        this.newApp = newApp;
        this.sharedLoaders = sharedLoaders;
    }

    synchronized App named(String name) {
        App app = apps.computeIfAbsent(name, newApp);
        if (stopping) {
            app.update(AppState::withStopping);
        }
        return app;
    }

    App deployed(String name) throws UnknownApp {
        App app = apps.get(name);
        if (app == null || !app.state().deployed()) {
            throw new UnknownApp(name);
        }
        return app;
    }

    List<App> deployed() {
        return apps.values().stream().filter(app -> app.state().deployed()).toList();
    }

    /** Undeployed apps too, since they may still drain. */
    synchronized CompletableFuture<Void> shutDown() {
        stopping = true;
        return CompletableFuture.allOf(apps.values().stream().map(App::shutDown).toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public void arriving(String app) {
        named(app).onDrop(DropReport.ARRIVING);
    }

    @Override
    public void dropped(Drop drop) {
        named(drop.app()).onDrop(DropReport.complete(drop));
    }

    @Override
    public void stalled(String app, Problem problem) {
        named(app).onDrop(DropReport.stalled(problem));
    }

    @Override
    public void removed(String app) {
        named(app).onDrop(DropReport.ABSENT);
    }

    @Override
    public void libChanged() {
        DaemonThreads.start("berth-lib", () -> {
            if (sharedLoaders.renew()) {
                apps.values().forEach(app -> app.submit(Command.ENVIRONMENT_CHANGED));
            }
        });
    }

    @Override
    public void settingsChanged(String name) {
        App app = apps.get(name);
        if (app != null) {
            app.submit(Command.ENVIRONMENT_CHANGED);
        }
    }
}
