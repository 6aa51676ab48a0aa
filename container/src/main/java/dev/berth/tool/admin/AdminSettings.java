package dev.berth.tool.admin;

import dev.berth.core.config.Setting;
import java.time.Duration;
import java.util.List;

/** The settings of the admin port. Its TLS belongs to the network feature. */
public final class AdminSettings {
    static final Setting<String> HOST = Setting.text("admin-host", "127.0.0.1");
    static final Setting<Integer> PORT = Setting.number("admin-port", 8081, 0, 65_535);
    static final Setting<Boolean> BEHIND_PROXY = Setting.flag("admin-behind-proxy", false);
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

    public static final List<Setting<?>> SERVER =
            List.of(HOST, PORT, BEHIND_PROXY, NAMES, MAX_UPLOAD, LINK_TIME, CONSOLE_TIME);

    private AdminSettings() {}
}
