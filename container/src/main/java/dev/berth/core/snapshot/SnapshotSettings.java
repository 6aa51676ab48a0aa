package dev.berth.core.snapshot;

import dev.berth.core.config.Setting;
import java.time.Duration;
import java.util.List;

/** The settings of snapshots. */
public final class SnapshotSettings {
    static final Setting<Long> MAX_SIZE = Setting.size("max-drop-size", "2g");
    static final Setting<Integer> MAX_ENTRIES = Setting.number("max-drop-entries", 200_000, 1, 100_000_000);
    static final Setting<Integer> KEEP_SNAPSHOTS = Setting.number("keep-snapshots", 10, 1, 1000);

    /** How long a spare copy of an app's files, and a prepared loader, wait for its next redeploy. */
    public static final Setting<Duration> PREPARED_TIME = Setting.duration("prepared-time", "10m");

    public static final List<Setting<?>> SERVER = List.of(MAX_SIZE, MAX_ENTRIES, KEEP_SNAPSHOTS, PREPARED_TIME);

    private SnapshotSettings() {}
}
