package dev.berth.tool.admin;

import dev.berth.core.config.Setting;
import java.time.Duration;
import java.util.List;

/** The settings of the API. Those of its socket belong to {@code network}. */
public final class AdminSettings {
    static final Setting<List<String>> NAMES = new Setting<>("admin-names", "", "host names without ports", value -> {
        List<String> names = Setting.words(value);
        if (!names.stream().allMatch(name -> name.matches("[\\w.-]+|\\[[\\p{XDigit}:.]+]"))) {
            throw new IllegalArgumentException();
        }
        return names;
    });
    static final Setting<Long> MAX_UPLOAD = Setting.size("max-upload", "2g");
    static final Setting<Duration> LINK_TIME = Setting.duration("console-link-time", "60s");
    static final Setting<Duration> CONSOLE_TIME = Setting.duration("console-time", "12h");

    public static final List<Setting<?>> SERVER = List.of(NAMES, MAX_UPLOAD, LINK_TIME, CONSOLE_TIME);

    private AdminSettings() {}
}
