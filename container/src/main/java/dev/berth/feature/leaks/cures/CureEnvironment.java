package dev.berth.feature.leaks.cures;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * What cures need to know of the container.
 *
 * @param cures the names of those that are on
 * @param time how long the app's own work may stand still before a cure stops waiting for it
 * @param running the loaders that have not been retired: the bystanders
 * @param threadLocalsDue asks the request pool's threads to drop their thread-locals
 */
public record CureEnvironment(
        List<String> cures,
        Duration time,
        Supplier<List<ClassLoader>> running,
        Runnable threadLocalsDue,
        DefaultsHistory defaults) {}
