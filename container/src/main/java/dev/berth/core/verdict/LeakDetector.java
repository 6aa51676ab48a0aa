package dev.berth.core.verdict;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Removes references to retired loaders, and finds those that it cannot remove. Without one, the verdicts are still
 * right, but more loaders are retained and none has a chain.
 */
public interface LeakDetector {
    LeakDetector NONE = new LeakDetector() {};

    /** A new loader is about to run code, and others have run some already. */
    default void beforeNewLoader() {}

    /**
     * Is called before the loader is closed, and again for as long as it stays.
     *
     * @param running the loaders that are not retired, which no cure may harm
     */
    default void cure(TrackedLoader retired, Supplier<List<ClassLoader>> running) throws InterruptedException {}

    /** Takes the place of {@link #cure} once Berth is stopping, when it no longer matters what holds a loader. */
    default void cureAtShutdown(TrackedLoader retired, Supplier<List<ClassLoader>> running)
            throws InterruptedException {}

    /** What holds each of these loaders. One that has been collected meanwhile may be left out. */
    default Map<TrackedLoader, Chain> findChains(List<TrackedLoader> retired, Supplier<List<ClassLoader>> running)
            throws InterruptedException {
        Chain unknown = Chain.missing(Chain.Kind.NOT_FOUND, "This Berth does not search for chains.");
        return retired.stream().collect(Collectors.toMap(loader -> loader, loader -> unknown));
    }
}
