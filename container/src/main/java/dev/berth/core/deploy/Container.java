package dev.berth.core.deploy;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.engine.Engine;
import dev.berth.core.loading.AppLoader;
import dev.berth.core.routing.RequestObserver;
import dev.berth.core.routing.WebServer;
import dev.berth.core.snapshot.SnapshotStore;
import dev.berth.core.verdict.Retired;
import dev.berth.core.verdict.Unloader;
import dev.berth.core.watch.DropFolder;
import dev.berth.core.watch.Watcher;
import dev.berth.feature.login.LoginFeature;
import dev.berth.feature.sessions.SessionsFeature;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A running Berth, as commands and the API see it. A method that changes an app waits for the outcome. */
public final class Container implements AutoCloseable {
    private static final int ARRIVAL_SECONDS = 8;

    private final Parts parts;
    private final Apps apps;
    private final Watcher watcher;
    private final DropCommands drops;
    private final CompletableFuture<Void> settled = new CompletableFuture<>();
    private volatile boolean closing;

    /** A look at an app's loader. Its result must hold nothing of the app. */
    @FunctionalInterface
    public interface Inspection<T> {
        T of(AppLoader loader) throws Refusal;
    }

    private Container(Parts parts) {
        this.parts = parts;
        this.apps = new Apps(parts);
        this.watcher = new Watcher(parts.home(), parts.settings(), apps);
        this.drops = new DropCommands(apps, watcher, new DropFolder(parts.home()));
    }

    public static List<Setting<?>> serverSettings() {
        return KnownSettings.SERVER;
    }

    /** Locks the home and binds the port. */
    public static Container open(Home home, Settings settings) throws Refusal {
        SnapshotStore store = SnapshotStore.open(home, settings);
        WebServer web = new WebServer(home, settings);
        Unloader unloader = new Unloader(settings);
        unloader.onThreadLocalsDue(web::dropThreadLocals);
        return new Container(new Parts(
                home,
                settings,
                store,
                new SharedLoaders(store, settings, unloader),
                web,
                new Engine(web.jetty()),
                new SessionsFeature(web.jetty(), home, settings),
                new LoginFeature(home),
                unloader,
                new Outcomes(home)));
    }

    /** Begins to watch and to serve. */
    public void start() {
        // The watcher goes first, so that the first request finds every app's route.
        List<App> found = watcher.start().stream().map(apps::named).toList();
        parts.web().start();
        var unused = CompletableFuture.allOf(
                        found.stream().map(app -> app.settled).toArray(CompletableFuture<?>[]::new))
                .thenRun(() -> settled.complete(null));
        CompletableFuture.delayedExecutor(ARRIVAL_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(() ->
                        found.stream().filter(app -> !app.settled.isDone()).forEach(App::serveLastGoodIfStillArriving));
    }

    public URI uri() {
        return parts.web().uri();
    }

    /** True from when the drops found at start have settled until shutdown begins. */
    public boolean ready() {
        return settled.isDone() && !closing;
    }

    public void awaitReady() {
        settled.join();
    }

    public void onEvent(Consumer<Event> listener) {
        parts.outcomes().listen(listener);
    }

    public void observe(RequestObserver observer) {
        parts.web().router().observe(observer);
    }

    public List<AppStatus> apps() {
        return apps.all().stream().filter(App::listed).map(App::status).toList();
    }

    public List<LoaderStatus> loaders() {
        List<LoaderStatus> loaders = new ArrayList<>(parts.shared().status());
        apps.all().forEach(app -> app.generations.open().forEach(each -> loaders.add(each.status())));
        return loaders;
    }

    public List<Retired> retired() {
        return parts.unloader().retired();
    }

    /** Serves a copy of a WAR or directory, and only then makes it the app's drop. */
    public Deployed deploy(String app, Path source) throws Refusal {
        return drops.deploy(app, source);
    }

    /** Sets the drop aside, and returns once the app has stopped. */
    public void undeploy(String app) throws Refusal {
        drops.undeploy(apps.deployed(app));
    }

    public AppStatus reload(String name) throws Refusal {
        App app = apps.deployed(name);
        app.serial.now(() -> app.deployer.reload(app.drop()));
        return app.status();
    }

    public AppStatus rollback(String name) throws Refusal {
        App app = apps.deployed(name);
        app.serial.now(() -> app.deployer.rollBack(app.drop()));
        return app.status();
    }

    public <T> T inspect(String app, Inspection<T> inspection) throws Refusal {
        return inspection.of(serving(apps.deployed(app)).loader);
    }

    /** The patch answers with the names of the classes that it changed. */
    public void patch(String name, Inspection<List<String>> patch) throws Refusal {
        Generation generation = serving(apps.deployed(name));
        generation.patched.addAll(patch.of(generation.loader));
    }

    private static Generation serving(App app) throws Refusal {
        Generation generation = app.generations.serving();
        if (generation == null) {
            throw new Refusal(app.name + " has no generation that serves.", "berth status shows why.");
        }
        return generation;
    }

    /** Drains and stops every app, then the server. */
    @Override
    public synchronized void close() {
        if (closing) {
            return;
        }
        closing = true;
        watcher.close();
        parts.web().stopListening();
        CompletableFuture.allOf(apps.all().stream().map(App::shutDown).toArray(CompletableFuture<?>[]::new))
                .join();
        parts.web().close();
        parts.unloader().close();
        parts.store().close();
    }
}
