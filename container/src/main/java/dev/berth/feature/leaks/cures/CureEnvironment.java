package dev.berth.feature.leaks.cures;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * What cures need to know of the container.
 *
 * @param cures the names of the cures that are switched on
 * @param time how long a cure waits for work of the app's that makes no progress
 * @param runningLoaders the loaders that have not been retired, whose code no cure may disturb
 * @param dropPoolThreadLocals asks the request pool's threads to drop their thread-locals
 */
public record CureEnvironment(
        List<String> cures,
        Duration time,
        Supplier<List<ClassLoader>> runningLoaders,
        Runnable dropPoolThreadLocals,
        DefaultsHistory defaults) {}
