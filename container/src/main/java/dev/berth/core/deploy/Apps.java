package dev.berth.core.deploy;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Home;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.history.Cause;
import dev.berth.core.verdict.Verdict;
import dev.berth.core.watch.Drop;
import dev.berth.core.watch.DropFolder;
import dev.berth.core.watch.Watcher;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
    private final Path data;
    private boolean stopping;
    private volatile boolean launching = true;

    Apps(Function<String, App> newApp, SharedLoaders sharedLoaders, Home home) {
        this.data = home.data();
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

    /** An app that is deployed or once was, before a restart too. */
    App known(String name) throws Refusal {
        if (!apps.containsKey(name)) {
            DropFolder.checkName(name);
            if (!Files.isDirectory(data.resolve(name))) {
                throw new UnknownApp(name);
            }
        }
        return named(name);
    }

    /** The apps that have no drop because the first one that was sent was refused. */
    List<Trouble> refusedAtFirst() {
        List<Trouble> troubles = new ArrayList<>();
        for (App app : apps.values()) {
            AppState state = app.state();
            if (!state.deployed() && state.refused() != null) {
                troubles.add(new Trouble(app.name, state.refused().problem()));
            }
        }
        return troubles;
    }

    /** The watcher has reported each drop that was there at the launch. */
    void launched() {
        launching = false;
    }

    void onEvent(Event event) {
        App app = apps.get(event.app());
        if (app != null && event.kind().isVerdict() && event.generation() != null) {
            Verdict verdict = event.kind() == Event.Kind.UNLOADED ? Verdict.UNLOADED : Verdict.RETAINED;
            app.generations.journal.verdict(event.generation(), verdict);
        }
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
        named(app).onDrop(DropReport.ARRIVING, launching);
    }

    @Override
    public void dropped(Drop drop) {
        named(drop.app()).onDrop(DropReport.complete(drop), launching);
    }

    @Override
    public void stalled(String app, Problem problem) {
        named(app).onDrop(DropReport.stalled(problem), launching);
    }

    @Override
    public void removed(String app) {
        named(app).onDrop(DropReport.ABSENT, launching);
    }

    @Override
    public void libChanged() {
        DaemonThreads.start("berth-lib", () -> {
            if (sharedLoaders.renew()) {
                apps.values().forEach(app -> app.submit(new Task(Command.ENVIRONMENT_CHANGED, Cause.LIB)));
            }
        });
    }

    @Override
    public void settingsChanged(String name) {
        App app = apps.get(name);
        if (app != null) {
            app.submit(new Task(Command.ENVIRONMENT_CHANGED, Cause.SETTINGS));
        }
    }
}
