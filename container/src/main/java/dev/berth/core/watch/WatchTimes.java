package dev.berth.core.watch;

import dev.berth.core.config.Settings;

/** The waits of {@link WatchSettings}, in milliseconds. */
record WatchTimes(long quiet, long vanish, long undeploy, long stall, long scan) {
    private static final long ORIGIN = System.nanoTime();

    static WatchTimes of(Settings settings) {
        return new WatchTimes(
                settings.get(WatchSettings.QUIET_TIME).toMillis(),
                settings.get(WatchSettings.VANISH_TIME).toMillis(),
                settings.get(WatchSettings.UNDEPLOY_TIME).toMillis(),
                settings.get(WatchSettings.STALL_TIME).toMillis(),
                Math.max(10, settings.get(WatchSettings.SCAN_TIME).toMillis()));
    }

    /** Milliseconds on a monotonic clock. */
    static long now() {
        return (System.nanoTime() - ORIGIN) / 1_000_000;
    }
}
