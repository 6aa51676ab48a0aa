package dev.berth.core.watch;

import dev.berth.core.config.Setting;
import java.time.Duration;
import java.util.List;

/** The settings of watching. */
public final class WatchSettings {
    static final Setting<Duration> QUIET_TIME = Setting.duration("quiet-time", "1s");
    static final Setting<Duration> VANISH_TIME = Setting.duration("vanish-time", "5s");
    static final Setting<Duration> UNDEPLOY_TIME = Setting.duration("undeploy-time", "5s");
    static final Setting<Duration> STALL_TIME = Setting.duration("stall-time", "5s");
    static final Setting<Duration> SCAN_TIME = Setting.duration("scan-time", "1s");
    static final Setting<Boolean> FILE_EVENTS = Setting.flag("file-events", true);
    public static final Setting<Boolean> FOLLOW_LINKS = Setting.flag("follow-links", false);

    public static final List<Setting<?>> SERVER =
            List.of(QUIET_TIME, VANISH_TIME, UNDEPLOY_TIME, STALL_TIME, SCAN_TIME, FILE_EVENTS);
    public static final List<Setting<?>> APP = List.of(FOLLOW_LINKS);

    private WatchSettings() {}
}
