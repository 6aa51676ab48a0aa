package dev.berth.core.deploy;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.engine.Engine;
import dev.berth.core.engine.WebApp;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.loading.AppLoader;
import dev.berth.core.loading.SharedLoader;
import dev.berth.core.routing.Route;
import dev.berth.core.routing.WebServer;
import dev.berth.core.snapshot.Root;
import dev.berth.core.snapshot.SnapshotStore;
import dev.berth.core.verdict.TrackedLoader;
import dev.berth.core.verdict.Verdicts;
import dev.berth.core.watch.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Prepares generations, and notes at each step how to undo it. Read from the bottom up, that is how one retires. */
record GenerationFactory(
        Settings server,
        List<Feature> features,
        SnapshotStore store,
        Root.Factory roots,
        SharedLoaders sharedLoaders,
        AppLoaders loaders,
        Engine engine,
        WebServer web,
        Verdicts verdicts) {
    private static final Duration HUNG_START_TIME = Duration.ofSeconds(2);

    /**
     * Runs none of the app's code. If it throws, the stack undoes as much as was done.
     *
     * @param overlap whether it will start while other generations of the app run
     * @param onStopped is run when the app has stopped, and must drop the caller's references to the generation
     */
    Generation prepare(
            String app,
            int number,
            Version version,
            boolean overlap,
            Route route,
            UndoStack undo,
            ReportedClaims claims,
            Runnable onStopped)
            throws Refusal {
        String name = app + "#" + number;
        Settings settings = version.settings();

        // These actions wait on the stack during the cures, so none may hold the context or the generation.
        SharedLoader shared = sharedLoaders.acquire(version.sharedLoader());
        undo.push(() -> sharedLoaders.release(shared));
        Path temp = store.scratchPath("temp");
        undo.push(() -> Folders.discard(temp));
        Root root;
        try {
            Files.createDirectories(temp);
            root = roots.create(app, version.snapshot(), overlap);
        } catch (IOException e) {
            throw SnapshotStore.failure("The files of " + app, e);
        }
        undo.push(root::close);

        Map<Path, String> jars = version.snapshot().jarsIn(root.dir());
        Path stagedRoot = root.staged();
        AppLoader loader = loaders.open(app, name, version, root, shared);
        TrackedLoader tracked = verdicts.track(app, number, loader, loader::classCount);
        undo.push(() -> verdicts.retire(tracked));
        undo.push(onStopped::run);

        WebApp webApp = engine.create(app, root.dir(), temp, loader, jars, settings);
        undo.push(() -> web.forget(webApp.context()));
        UndoStack afterStop = new UndoStack(name);
        UndoStack afterDrain = new UndoStack(name);
        undo.push(withStopTime(name, afterStop::unwind));
        undo.push(() -> {
            // The stop must wait for a start that was given up, and that may never end.
            boolean hung = webApp.context().isStarting();
            try {
                new TimedCall(name, "stop", webApp::stop)
                        .run(hung ? HUNG_START_TIME : server.get(DeploySettings.STOP_TIME));
            } catch (TimedCall.Overdue overdue) {
                throw hung
                        ? new Refusal(
                                "Its start still hangs, and keeps any port or lock that it has taken.",
                                "If a later version needs those, restart Berth.")
                        : overdue;
            }
        });
        undo.push(afterDrain::unwind);

        List<Hooks> hooks = new ArrayList<>();
        for (Feature feature : features) {
            settings = feature.completeSettings(settings, stagedRoot);
        }
        var created = new NewGeneration(
                app,
                number,
                name,
                version.attempt().cause(),
                settings,
                root.dir(),
                stagedRoot,
                webApp.context(),
                claims);
        for (Feature feature : features) {
            Hooks attached = feature.attach(created);
            afterStop.push(attached::afterStop);
            afterDrain.push(attached::afterDrain);
            hooks.add(attached);
        }

        Generation generation = new Generation(
                number, version, settings, root, loader, tracked, webApp, hooks, route, web, undo, claims);
        undo.push(() -> generation.drain(server.get(DeploySettings.DRAIN_TIME), server.get(DeploySettings.STOP_TIME)));
        return generation;
    }

    /** For an action that may run the app's code, and so may hang. */
    private UndoStack.Action withStopTime(String generation, TimedCall.Work work) {
        return () -> new TimedCall(generation, "stop", work).run(server.get(DeploySettings.STOP_TIME));
    }
}
