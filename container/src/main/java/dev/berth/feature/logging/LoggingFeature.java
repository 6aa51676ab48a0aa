package dev.berth.feature.logging;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Settings;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.loading.AppLoader;
import dev.berth.core.routing.WebServer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.logging.FileHandler;
import java.util.logging.LogManager;

/** Puts {@link AppLogManager} in place, unless the operator or a Java agent has chosen another. */
public final class LoggingFeature implements Feature {
    private static final String MANAGER = "java.util.logging.manager";

    private CompletableFuture<Optional<AppLogManager>> manager = CompletableFuture.completedFuture(Optional.empty());

    /** The JDK makes its manager once, in the context of the thread that first logs. That must not be an app's. */
    @Override
    public void open(Home home, Settings settings, WebServer web) {
        System.getProperties().putIfAbsent(MANAGER, AppLogManager.class.getName());
        manager = CompletableFuture.supplyAsync(
                LoggingFeature::start, task -> DaemonThreads.start("berth-logging", task));
    }

    private static Optional<AppLogManager> start() {
        if (LogManager.getLogManager() instanceof AppLogManager own) {
            return Optional.of(own);
        }
        if (AppLogManager.class.getName().equals(System.getProperty(MANAGER))) {
            Log.warn(
                    "java.util.logging was in use before Berth started, so all apps share its configuration.",
                    "Add -D" + MANAGER + "=" + AppLogManager.class.getName() + " to the JVM's options.");
        }
        return Optional.empty();
    }

    @Override
    public Hooks attach(NewGeneration generation) {
        AppLogManager own = manager.join().orElse(null);
        if (own == null) {
            return Hooks.NONE;
        }
        AppLoader loader = generation.loader();
        return new Hooks() {
            /** A second one would find the file locked, and write to another. */
            @Override
            public Optional<String> claim(boolean libChanges) {
                return own.handlersOf(loader).stream()
                        .filter(FileHandler.class::isInstance)
                        .findAny()
                        .map(handler -> "logs to a file through java.util.logging");
            }

            @Override
            public void afterStop() {
                own.release(loader);
            }
        };
    }
}
