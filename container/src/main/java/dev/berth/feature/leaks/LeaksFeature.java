package dev.berth.feature.leaks;

import dev.berth.core.config.Home;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.routing.WebServer;
import dev.berth.core.verdict.LeakDetector;
import dev.berth.feature.leaks.cures.Cures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Cures the leaks of known kinds, and explains the others. It can walk the heap, so it also answers for that claim. */
public final class LeaksFeature implements Feature {
    private static final Setting<List<String>> CURES_OFF = new Setting<>(
            "cures-off", "", "all, or some of " + String.join(", ", Cures.NAMES), LeaksFeature::parseCures);
    private static final Setting<Duration> CURE_TIME = Setting.duration("cure-time", "5s");

    /** Runs a task on each thread of the request pool. {@code berth run} has no such pool. */
    private volatile Consumer<Runnable> requestThreads = task -> {};

    @Override
    public List<Setting<?>> serverSettings() {
        return List.of(CURES_OFF, CURE_TIME);
    }

    @Override
    public void open(Home home, Settings settings, WebServer web) {
        useRequestThreads(web::runOnEachThread);
    }

    @Override
    public Hooks attach(NewGeneration generation) {
        return new HeapClaim(generation);
    }

    @Override
    public Optional<LeakDetector> leakDetector(Settings settings) {
        List<String> cures = new ArrayList<>(Cures.NAMES);
        cures.removeAll(settings.get(CURES_OFF));
        return Optional.of(new HeapLeakDetector(
                cures, settings.get(CURE_TIME), () -> requestThreads.accept(ThreadLocals::dropOwn)));
    }

    void useRequestThreads(Consumer<Runnable> runOnEach) {
        requestThreads = runOnEach;
    }

    private static List<String> parseCures(String value) {
        List<String> names = value.equals("all") ? Cures.NAMES : Setting.words(value);
        if (!Cures.NAMES.containsAll(names)) {
            throw new IllegalArgumentException();
        }
        return names;
    }
}
