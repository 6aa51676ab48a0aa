package dev.berth.core.deploy;

import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.config.Words;
import dev.berth.core.engine.AppRequest;
import dev.berth.core.engine.WebApp;
import dev.berth.core.extension.Hooks;
import dev.berth.core.loading.AppLoader;
import dev.berth.core.routing.RequestGate;
import dev.berth.core.routing.Route;
import dev.berth.core.routing.WebServer;
import dev.berth.core.snapshot.Root;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.snapshot.SnapshotStore;
import dev.berth.core.verdict.TrackedLoader;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.server.Handler;
import org.jspecify.annotations.Nullable;

/** One snapshot running in one class loader. It holds that loader, so nothing may keep it once it has stopped. */
final class Generation {
    final int number;
    final AppLoader loader;
    final UndoStack undo;
    final ReportedClaims claims;
    final Set<String> patchedClasses = new ConcurrentSkipListSet<>();

    private final Settings settings;

    private final Root root;
    private final TrackedLoader tracked;
    private final WebApp webApp;
    private final List<Hooks> hooks;
    private final Route route;
    private final WebServer web;
    private final RequestGate gate;
    private volatile String snapshotId;
    private volatile @Nullable Instant servingSince;
    private volatile boolean preloaded;

    /** Null unless it has been wound down, and requests are held. */
    private volatile @Nullable Duration drainTimeLeft;

    Generation(
            int number,
            Version version,
            Settings settings,
            Root root,
            AppLoader loader,
            TrackedLoader tracked,
            WebApp webApp,
            List<Hooks> hooks,
            Route route,
            WebServer web,
            UndoStack undo,
            ReportedClaims claims) {
        this.number = number;
        this.settings = settings;
        this.snapshotId = version.snapshot().id();
        this.root = root;
        this.loader = loader;
        this.tracked = tracked;
        this.webApp = webApp;
        this.hooks = hooks;
        this.route = route;
        this.web = web;
        this.undo = undo;
        this.claims = claims;
        this.preloaded = loader.classCount() > 0;
        Handler handler = webApp.context();
        for (Hooks each : hooks) {
            handler = each.wrap(handler);
        }
        gate = new RequestGate(
                handler,
                request -> hooks.stream().anyMatch(each -> each.keeps(request)),
                (request, status, wasCutOff) -> {
                    for (Hooks each : hooks) {
                        each.requestEnded(request, status, wasCutOff);
                    }
                });
    }

    /** Does as much of the start as runs none of the app's code, while another generation still serves. */
    void checkAndPreload(List<String> classNames) throws Refusal {
        preloaded |= !classNames.isEmpty();
        TimedCall.Work work = () -> {
            webApp.check(root.staged());
            classNames.forEach(loader::preload);
        };
        new TimedCall(name(), "start", work).run(settings.get(DeploySettings.START_TIME));
    }

    /** Starts the app, and returns once it is fit to serve. */
    void start(TimedCall.Watch watch) throws Refusal {
        try {
            if (!root.staged().equals(root.dir())) {
                root.install();
                loader.filesInstalled();
            }
        } catch (IOException e) {
            throw SnapshotStore.failure("The files of " + name(), e);
        }
        Duration startTime = settings.get(DeploySettings.START_TIME);
        new TimedCall(name(), "start", this::startAndCheck).run(startTime, watch);
        for (Hooks each : hooks) {
            if (!each.warmUpTime().isZero()) {
                new TimedCall(name(), "start", each::warmUp).run(startTime.plus(each.warmUpTime()), watch);
            }
        }
    }

    /** Whether the app has added a class transformer, which the classes that were preloaded have escaped. */
    boolean preloadedTooMuch() {
        return preloaded && loader.hasTransformer();
    }

    /** The first thing that it has which two copies of the app cannot share. */
    Optional<String> claim(String nextSharedLoader) {
        boolean libChanges = !loader.shared().getName().equals(nextSharedLoader);
        return hooks.stream().flatMap(each -> each.claim(libChanges).stream()).findFirst();
    }

    /** Serves on until no slow request is left. When this returns true, all requests are held. */
    boolean windDown(Duration drainTime, Duration holdTime, Duration stopTime, BooleanSupplier cancelled) {
        WindDown windDown = new WindDown(name(), route, gate, webApp.context(), drainTime, holdTime);
        try {
            if (windDown.run(cancelled)) {
                endEventStreams(windDown, stopTime);
                drainTimeLeft = windDown.drainTimeLeft();
            }
            return drainTimeLeft != null;
        } finally {
            if (drainTimeLeft == null) {
                route.switchTo(gate);
            }
        }
    }

    private void endEventStreams(WindDown windDown, Duration stopTime) {
        List<AppRequest> streams = windDown.eventStreams();
        if (!streams.isEmpty()) {
            runAppCode(() -> webApp.end(streams), stopTime);
            if (windDown.onlyEventStreamsStay()) {
                interruptRequests();
            }
        }
    }

    private void startAndCheck() throws Refusal, InterruptedException {
        web.awaitStarted();
        webApp.start();
        for (Hooks each : hooks) {
            each.afterStart(gate::handle);
        }
    }

    /** The switch: from now on new requests come here. */
    void switchTo() {
        root.beforeSwitch();
        hooks.forEach(Hooks::beforeSwitch);
        servingSince = Instant.now();
        tracked.setState(TrackedLoader.State.SERVING);
        route.switchTo(gate);
    }

    /** Shows edited static files, JSPs and tag files in place. */
    void showPages(Snapshot edited) throws Refusal {
        try {
            root.showPages(edited);
        } catch (IOException e) {
            throw SnapshotStore.failure("The edited pages", e);
        }
        webApp.context().rootChanges.noteEdit();
        snapshotId = edited.id();
        Log.info(name() + " shows its edited pages");
    }

    void markDraining() {
        tracked.setState(TrackedLoader.State.DRAINING);
    }

    /** Waits for the requests in flight, and cuts off those that outlast the drain time. */
    void drain(Duration drainTime, Duration stopTime) {
        long began = System.nanoTime();
        Duration left = drainTimeLeft;
        // While requests are held, WebSockets get no time to end by themselves.
        Duration grace = left == null ? drainTime : Duration.ZERO;
        runAppCode(() -> hooks.forEach(each -> each.beforeDrain(grace)), grace.plus(stopTime));
        // Until the first wait ends, requests whose session is busy here still come in. The second lets those finish.
        if (!route.drain(gate, (left == null ? drainTime : left).minusNanos(System.nanoTime() - began))
                && !route.drain(gate, Duration.ofSeconds(1))) {
            Log.warn(
                    name() + " cuts off " + Words.count(gate.inFlight(), "request") + " after " + Words.time(drainTime),
                    "Raise drain-time if requests may take that long.");
            runAppCode(webApp::endStreams, stopTime);
            interruptRequests();
            route.drain(gate, Duration.ofMillis(500));
        }
    }

    private void interruptRequests() {
        webApp.context().errors.noteCutOff();
        web.interruptInside(loader);
    }

    private void runAppCode(TimedCall.Work work, Duration stopTime) {
        try {
            new TimedCall(name(), "stop", work).run(stopTime);
        } catch (Refusal refusal) {
            Log.warn(name() + " is retired all the same.", refusal.problem());
        }
    }

    String name() {
        return loader.getName();
    }

    boolean isStarting() {
        return tracked.state() == TrackedLoader.State.STARTING;
    }

    boolean hasServed() {
        return servingSince != null;
    }

    String snapshotId() {
        return snapshotId;
    }

    @Nullable
    Long ageSeconds() {
        Instant since = servingSince;
        return since == null ? null : Duration.between(since, Instant.now()).toSeconds();
    }

    int requestCount() {
        return gate.inFlight();
    }

    int sessionCount() {
        return hooks.stream().mapToInt(Hooks::sessionCount).sum();
    }

    List<String> withoutEffect() {
        return hooks.stream().flatMap(each -> each.withoutEffect().stream()).toList();
    }
}
