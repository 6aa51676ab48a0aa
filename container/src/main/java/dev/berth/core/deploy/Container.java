package dev.berth.core.deploy;

import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.engine.Engine;
import dev.berth.core.extension.Feature;
import dev.berth.core.history.AppError;
import dev.berth.core.history.AppHistory;
import dev.berth.core.history.Cause;
import dev.berth.core.history.HistoryEntry;
import dev.berth.core.loading.AppLoader;
import dev.berth.core.routing.Port;
import dev.berth.core.routing.RequestObserver;
import dev.berth.core.routing.WebServer;
import dev.berth.core.snapshot.Root;
import dev.berth.core.snapshot.SnapshotStore;
import dev.berth.core.snapshot.TemporaryRoots;
import dev.berth.core.verdict.LeakDetector;
import dev.berth.core.verdict.LoaderNode;
import dev.berth.core.verdict.RetiredLoader;
import dev.berth.core.verdict.Verdicts;
import dev.berth.core.watch.DropFolder;
import dev.berth.core.watch.Watcher;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/** A running Berth, as tools see it. A method that changes an app waits for the outcome. */
public final class Container implements AutoCloseable {
    private static final int ARRIVAL_SECONDS = 8;

    private final List<Feature> features;
    private final SnapshotStore store;
    private final WebServer web;
    private final EventLog log;
    private final Verdicts verdicts;
    private final Apps apps;
    private final Watcher watcher;
    private final DropCommands drops;
    private final ReleaseCommands releases;
    private final URI uri;
    private final CompletableFuture<Void> settled = new CompletableFuture<>();
    private volatile boolean closing;

    /** A look at an app's loader. Its result must hold nothing of the app. */
    @FunctionalInterface
    public interface Inspection<T> {
        T of(AppLoader loader) throws Refusal;
    }

    /** Locks the home, opens the features and binds the port. */
    public Container(Home home, Settings settings, List<Feature> features) throws Refusal {
        Log.initialize();
        this.features = features;
        store = SnapshotStore.open(home, settings, draft -> {
            for (Feature feature : features) {
                feature.stage(draft);
            }
        });
        web = new WebServer(settings);
        for (Feature feature : features) {
            try {
                feature.open(home, settings, web);
            } catch (IOException e) {
                throw SnapshotStore.unusable(home, e);
            }
        }
        configure(web.port());
        web.port().open();
        uri = web.port().uri().resolve("/");

        log = new EventLog(home);
        verdicts = new Verdicts(settings, leakDetector(features, settings), log::verdict);
        SharedLoaders shared = new SharedLoaders(store, settings, verdicts);
        Root.Factory roots = features.stream()
                .flatMap(feature -> feature.roots().stream())
                .findFirst()
                .orElseGet(() -> new TemporaryRoots(store));
        var factory = new GenerationFactory(
                settings,
                features,
                store,
                roots,
                shared,
                new AppLoaders(settings, roots, verdicts),
                new Engine(web.jetty()),
                web,
                verdicts);
        apps = new Apps(
                new AppFactory(home, KnownSettings.ofApp(features), factory, new DeployExecutor(), log)::create,
                shared,
                home);
        log.listen(apps::onEvent);
        watcher = new Watcher(home, settings, apps);
        drops = new DropCommands(apps, watcher, new DropFolder(home));
        releases = new ReleaseCommands(apps, drops);
    }

    public static LeakDetector leakDetector(List<Feature> features, Settings settings) {
        return features.stream()
                .flatMap(feature -> feature.leakDetector(settings).stream())
                .findFirst()
                .orElse(LeakDetector.NONE);
    }

    /** Lets the features add to a port that is not bound yet, as they have to the apps' port. */
    public void configure(Port port) throws Refusal {
        for (Feature feature : features) {
            feature.configure(port);
        }
    }

    /** Begins to watch and to serve. */
    public void start() {
        // The watcher goes first, so that the first request finds every app's route.
        List<App> found =
                watcher.start(store.appsWithHistory()).stream().map(apps::named).toList();
        apps.launched();
        web.start();
        var unused = CompletableFuture.allOf(
                        found.stream().map(app -> app.settled).toArray(CompletableFuture<?>[]::new))
                .thenRun(() -> settled.complete(null));
        CompletableFuture.delayedExecutor(ARRIVAL_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(() -> found.stream()
                        .filter(app -> !app.settled.isDone())
                        .forEach(app -> app.submit(new Task(Command.ARRIVAL_OVERDUE, Cause.LAUNCH))));
    }

    /** Where the apps' port listens, such as {@code http://127.0.0.1:8080/}. */
    public URI uri() {
        return uri;
    }

    /** True from when the drops found at start have settled until shutdown begins, unless none of them serves. */
    public boolean ready() {
        List<App> all = apps.deployed();
        return settled.isDone() && !closing && (all.isEmpty() || all.stream().anyMatch(App::serves));
    }

    public boolean ready(String app) {
        return !closing && apps.deployed().stream().anyMatch(each -> each.name.equals(app) && each.serves());
    }

    public boolean isStopping() {
        return closing;
    }

    /** See {@link Port#answers}. */
    public boolean answers() {
        return web.port().answers();
    }

    public void awaitReady() {
        settled.join();
    }

    /** The listener runs on the thread where the event happens, and must not block. */
    public void onEvent(Consumer<Event> listener) {
        log.listen(listener);
    }

    public void observe(RequestObserver observer) {
        web.router().observe(observer);
    }

    public AppStatus app(String name) throws Refusal {
        return apps.deployed(name).status();
    }

    public List<AppStatus> apps() {
        return apps.deployed().stream().map(App::status).toList();
    }

    public List<Trouble> troubles() {
        List<Trouble> all = new ArrayList<>();
        watcher.problem().ifPresent(problem -> all.add(new Trouble("deploy/", problem)));
        store.libProblem().ifPresent(problem -> all.add(new Trouble("lib/", problem)));
        all.addAll(apps.refusedAtFirst());
        return all;
    }

    /** It is there for an undeployed app too. */
    public AppHistory history(String app) throws Refusal {
        return releases.history(app);
    }

    public List<AppError> errors(String app) throws Refusal {
        return apps.known(app).generations.journal.errors();
    }

    /** The shared loaders that have not unloaded, each with its generations. */
    public List<LoaderNode> loaders() {
        return verdicts.tree();
    }

    public List<RetiredLoader> retired() {
        return verdicts.retired();
    }

    /** Serves a copy of a WAR or directory, and only then makes it the app's drop. */
    public Deployed deploy(String app, Upload upload) throws Refusal {
        return drops.deploy(app, upload);
    }

    /**
     * Has the caller change the app's directory in deploy/, and takes that at once, without the watcher's wait.
     *
     * @param inPlace whether the serving generation is to get the files, whatever they are, in place of a new one
     */
    public void editDrop(String app, boolean inPlace, IORunnable edit) throws Refusal {
        drops.edit(app, inPlace ? Command.SHOW_DROP : Command.SERVE_DROP, edit);
    }

    /** Sets the drop aside, and returns once the app has stopped. */
    public void undeploy(String app) throws Refusal {
        boolean wasRefused =
                apps.refusedAtFirst().stream().anyMatch(each -> each.subject().equals(app));
        drops.undeploy(wasRefused ? apps.named(app) : apps.deployed(app));
    }

    public AppStatus reload(String app) throws Refusal {
        App found = apps.deployed(app);
        found.queue.call(() -> found.run(new Task(Command.RELOAD, Cause.RELOAD)));
        return found.status();
    }

    /** Returns to the release of that number, or with null to the nearest earlier one, and gives its entries. */
    public List<HistoryEntry> rollback(String app, @Nullable Integer to) throws Refusal {
        return releases.rollback(app, to);
    }

    public AppStatus stop(String app) throws Refusal {
        return releases.stop(app);
    }

    public AppStatus start(String app) throws Refusal {
        return releases.start(app);
    }

    public <T> T inspect(String app, Inspection<T> inspection) throws Refusal {
        return inspection.of(serving(app).loader);
    }

    /** The patch answers with the names of the classes that it changed. */
    public void patch(String app, Inspection<List<String>> patch) throws Refusal {
        Generation generation = serving(app);
        generation.patchedClasses.addAll(patch.of(generation.loader));
    }

    private Generation serving(String app) throws Refusal {
        Generation generation = apps.deployed(app).generations.serving();
        if (generation == null) {
            throw new Refusal(app + " has no generation that serves.", "berth status shows why.");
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
        web.stopListening();
        verdicts.beforeShutdown();
        apps.shutDown().join();
        web.close();
        verdicts.close();
        for (Feature feature : features) {
            try {
                feature.close();
            } catch (RuntimeException | Error fault) {
                Log.error(feature.getClass().getSimpleName() + " failed to close", fault);
            }
        }
        store.close();
    }
}
