package dev.berth.core.extension;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.loading.ExitError;
import dev.berth.core.routing.Port;
import dev.berth.core.routing.WebServer;
import dev.berth.core.snapshot.Draft;
import dev.berth.core.snapshot.KeptReleases;
import dev.berth.core.snapshot.Root;
import dev.berth.core.verdict.LeakDetector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Something that the container runs without. An instance serves one container, and its constructor does no work, since
 * every command makes one.
 */
public interface Feature {
    /** Its keys in conf/berth.properties. */
    default List<Setting<?>> serverSettings() {
        return List.of();
    }

    /** Its keys in an app's settings file. */
    default List<Setting<?>> appSettings() {
        return List.of();
    }

    /** Its picocli commands, by name. */
    default Map<String, Class<?>> commands() {
        return Map.of();
    }

    /** Is called once, when the home is locked and before Jetty starts. */
    default void open(Home home, Settings settings, WebServer web) throws IOException, Refusal {}

    /** Is called for the apps' port and for the admin port, before each is bound. */
    default void configure(Port port) throws Refusal {}

    /** May change or refuse the copy of a drop before it becomes a snapshot. */
    default void stage(Draft draft) throws IOException, Refusal {}

    /** Adds what the app's own files say to its settings, before any feature is attached. */
    default Settings completeSettings(Settings appSettings, Path staged) {
        return appSettings;
    }

    /** Configures a generation that has not started. This must run none of the app's code. */
    default Hooks attach(NewGeneration generation) throws Refusal {
        return Hooks.NONE;
    }

    /** Takes the place of the core's temporary roots. The first feature that has an answer is used. */
    default Optional<Root.Factory> roots() {
        return Optional.empty();
    }

    /** The same for curing and explaining leaks. {@code berth run} asks for this without calling {@link #open}. */
    default Optional<LeakDetector> leakDetector(Settings settings) {
        return Optional.empty();
    }

    /** The same for an app's journal. It is called once for each app, before any of its generations is attached. */
    default Optional<Journal> journal(String app, KeptReleases kept) {
        return Optional.empty();
    }

    /** For {@code berth run}, in place of {@link #open}: its program gets an error where it would end the JVM. */
    default void interceptExit(Consumer<ExitError> listener) {}

    /** Is called once, when every app has stopped and while the home is still locked. */
    default void close() {}
}
