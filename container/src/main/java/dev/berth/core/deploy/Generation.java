package dev.berth.core.deploy;

import dev.berth.core.config.AppName;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.config.Words;
import dev.berth.core.engine.WebApp;
import dev.berth.core.loading.AppLoader;
import dev.berth.core.loading.SharedLoader;
import dev.berth.core.routing.RequestGate;
import dev.berth.core.routing.Route;
import dev.berth.core.snapshot.Root;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.verdict.Tracked;
import dev.berth.feature.naming.Naming;
import dev.berth.feature.sessions.GenerationSessions;
import dev.berth.feature.tomcat.TomcatFeature;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/** One snapshot running in one class loader. It holds that loader, so nothing may keep it once it has retired. */
final class Generation {
    final int number;
    final AppLoader loader;
    final Set<String> patched = new ConcurrentSkipListSet<>();

    private final String app;
    private final Parts parts;
    private final Settings settings;
    private final Root root;
    private final Tracked tracked;
    private final WebApp webApp;
    private final GenerationSessions sessions;
    private final RequestGate entrance;
    private final TimedCall starting;
    private volatile Snapshot snapshot;
    private volatile AutoCloseable resources = () -> {};
    private volatile String state = "starting";
    private volatile @Nullable Instant since;

    /** Runs none of the app's code. */
    Generation(Parts parts, String app, int number, Version version, Root root) {
        this.parts = parts;
        this.app = app;
        this.number = number;
        this.settings = version.settings();
        this.snapshot = version.snapshot().share();
        this.root = root;
        String name = app + "#" + number;
        loader = new AppLoader(
                name,
                root.classPath(),
                root.digests(),
                parts.shared().acquire(),
                settings.get(DeploySettings.PARENT_FIRST),
                parts.settings());
        tracked = parts.unloader().track(app, number, loader, loader::classCount);
        webApp = parts.engine().create(app, root.dir(), root.temp(), loader, root.digests(), settings);
        sessions = parts.sessions().install(app, name, webApp.context());
        entrance = parts.web().entranceTo(webApp.context(), sessions);
        starting = new TimedCall(name, "start", this::startAndCheck);
    }

    String name() {
        return loader.getName();
    }

    String sharedName() {
        return loader.shared().getName();
    }

    Version version() {
        return new Version(snapshot, settings);
    }

    /** Starts the app, and returns once it is fit to serve. */
    void start() throws Refusal {
        starting.run(settings.get(DeploySettings.START_TIME));
    }

    void abandonStart() {
        starting.abandon();
    }

    private void startAndCheck() throws Refusal, InterruptedException {
        parts.web().awaitStarted();
        parts.logins().install(webApp.context());
        TomcatFeature.install(app, webApp.context(), root.dir(), settings);
        resources = Naming.install(app, webApp.context(), settings);
        webApp.start();
        String health = settings.get(DeploySettings.HEALTH_PATH);
        if (!health.isEmpty()) {
            String base = app.equals("ROOT") ? "" : URIUtil.encodePath(AppName.path(app));
            parts.web().requireHealth(entrance, base + health, settings.get(DeploySettings.HEALTH_TIME));
        }
    }

    /** The switch. */
    void serve(Route route) {
        root.started();
        sessions.serving();
        since = Instant.now();
        state = "serving";
        route.switchTo(entrance);
    }

    /** Shows edited static files, JSPs and tag files in place. */
    void showPages(Snapshot edited) throws Refusal {
        root.showPages(edited);
        webApp.pagesChanged();
        Snapshot before = snapshot;
        snapshot = edited.share();
        before.close();
    }

    void markRetiring() {
        state = "draining";
    }

    /** Drains and stops. The result completes once the loader is cured and closed, and the root is put away. */
    CompletableFuture<Void> retire(Route route) {
        drain(route);
        step(sessions::retire);
        step(() -> {
            try (AutoCloseable pools = resources) {
                webApp.stop();
            }
        });
        parts.web().forget(webApp.context());
        return tracked.retire(new PutAway(root, snapshot, parts.shared(), loader.shared()));
    }

    private void drain(Route route) {
        Duration limit = parts.settings().get(DeploySettings.DRAIN_TIME);
        Duration sockets = parts.settings().get(DeploySettings.SOCKET_TIME);
        long began = System.nanoTime();
        step(() -> webApp.closeSockets(sockets.compareTo(limit) < 0 ? sockets : limit));
        // Quick requests follow their busy session here until the first wait ends. The second lets those finish.
        if (!route.drain(entrance, limit.minusNanos(System.nanoTime() - began))
                && !route.drain(entrance, Duration.ofSeconds(1))) {
            Log.warn(
                    name() + " cuts off " + Words.count(entrance.inFlight(), "request") + " after " + Words.time(limit),
                    "Raise drain-time if requests may take that long.");
            step(webApp::endStreams);
            parts.web().cutOff(loader);
            route.drain(entrance, Duration.ofMillis(500));
        }
    }

    private void step(TimedCall.Work work) {
        try {
            new TimedCall(name(), "stop", work).run(parts.settings().get(DeploySettings.STOP_TIME));
        } catch (Refusal refusal) {
            Log.warn(
                    name() + " is retired all the same. " + refusal.problem().what(),
                    refusal.problem().action());
        }
    }

    /** Not a lambda, which would capture the generation and so hold its loader. */
    private record PutAway(Root root, Snapshot snapshot, SharedLoaders loaders, SharedLoader parent)
            implements Runnable {
        @Override
        public void run() {
            try (snapshot) {
                root.retire();
            } finally {
                loaders.release(parent);
            }
        }
    }

    int inFlight() {
        return entrance.inFlight();
    }

    int sessionCount() {
        return sessions.count();
    }

    boolean isStarting() {
        return state.equals("starting");
    }

    @Nullable
    Instant since() {
        return since;
    }

    LoaderStatus status() {
        List<String> classPath = loader.classPath().stream()
                .map(entry -> root.dir().relativize(entry))
                .map(Path::toString)
                .toList();
        return new LoaderStatus(name(), sharedName(), state, loader.classCount(), classPath);
    }
}
