package dev.berth.feature.sessions;

import dev.berth.core.config.Setting;
import java.time.Duration;
import java.util.List;

/** The settings of HTTP sessions. */
final class SessionSettings {
    static final Setting<Duration> SWEEP_TIME = Setting.duration("session-sweep-time", "10s");
    static final Setting<Duration> ATTRIBUTE_TIME = Setting.duration("session-attribute-time", "10s");
    static final Setting<String> DATABASE = Setting.text("session-database", "");
    static final Setting<Duration> DATABASE_TIME = Setting.duration("session-database-time", "5s");

    static final List<Setting<?>> ALL = List.of(SWEEP_TIME, ATTRIBUTE_TIME, DATABASE, DATABASE_TIME);

    private SessionSettings() {}
}
