package dev.berth.core.deploy;

import dev.berth.core.config.Setting;
import java.time.Duration;
import java.util.List;

/** The settings of starting, switching and draining. */
final class DeploySettings {
    static final Setting<Duration> DRAIN_TIME = Setting.duration("drain-time", "60s");
    static final Setting<Duration> STOP_TIME = Setting.duration("stop-time", "30s");
    static final Setting<Duration> HOLD_TIME = Setting.duration("hold-time", "30s");
    static final List<Setting<?>> SERVER = List.of(DRAIN_TIME, STOP_TIME, HOLD_TIME);

    static final Setting<Duration> START_TIME = Setting.duration("start-time", "120s");
    static final Setting<Boolean> PARENT_FIRST = Setting.flag("parent-first", false);
    static final Setting<String> STOP_FIRST = Setting.choice("stop-first", "auto", "true", "false");
    static final Setting<Duration> WATCH_TIME = Setting.duration("watch-time", "0s");
    static final List<Setting<?>> APP = List.of(START_TIME, PARENT_FIRST, STOP_FIRST, WATCH_TIME);

    private DeploySettings() {}
}
