package dev.berth.feature.network;

import dev.berth.core.config.Setting;
import java.time.Duration;
import java.util.List;

/** The settings of the two ports. docs/production.md explains them. */
public final class NetworkSettings {
    public static final Setting<String> HOST = Setting.text("host", "127.0.0.1");
    public static final Setting<Integer> PORT = Setting.number("port", 8080, 0, 65_535);
    public static final Setting<String> ADMIN_HOST = Setting.text("admin-host", "127.0.0.1");
    public static final Setting<Integer> ADMIN_PORT = Setting.number("admin-port", 8081, 0, 65_535);
    public static final Setting<Integer> THREADS = Setting.number("threads", 200, 16, 100_000);

    static final Setting<String> TLS_STORE = Setting.text("tls-store", "");
    static final Setting<String> TLS_PASSWORD = Setting.text("tls-password", "");
    static final Setting<Boolean> ADMIN_TLS = Setting.flag("admin-tls", false);
    static final Setting<Boolean> ADMIN_BEHIND_PROXY = Setting.flag("admin-behind-proxy", false);
    static final Setting<List<String>> PROXIES = Setting.list("proxies");
    static final Setting<String> PROXY_HEADERS = Setting.choice("proxy-headers", "x-forwarded", "forwarded");
    static final Setting<String> ACCESS_LOG_DIR = Setting.text("access-log-dir", "");
    static final Setting<Integer> ACCESS_LOG_DAYS = Setting.number("access-log-days", 31, 0, 36_500);
    static final Setting<Boolean> COMPRESSION = Setting.flag("compression", false);
    static final Setting<Integer> MAX_HEADER_SIZE = bytes("max-header-size", "16k", "16m");
    static final Setting<Integer> MAX_FORM_SIZE = bytes("max-form-size", "2m", "1g");
    static final Setting<Integer> MAX_FORM_FIELDS = Setting.number("max-form-fields", 10_000, 1, 10_000_000);
    static final Setting<Integer> MAX_CONNECTIONS = Setting.number("max-connections", 10_000, 1, 10_000_000);
    static final Setting<Duration> IDLE_TIME = Setting.duration("idle-time", "60s");
    static final Setting<Duration> QUEUE_TIME = Setting.duration("queue-time", "30s");

    public static final List<Setting<?>> SERVER = List.of(
            HOST,
            PORT,
            ADMIN_HOST,
            ADMIN_PORT,
            THREADS,
            TLS_STORE,
            TLS_PASSWORD,
            ADMIN_TLS,
            ADMIN_BEHIND_PROXY,
            PROXIES,
            PROXY_HEADERS,
            ACCESS_LOG_DIR,
            ACCESS_LOG_DAYS,
            COMPRESSION,
            MAX_HEADER_SIZE,
            MAX_FORM_SIZE,
            MAX_FORM_FIELDS,
            MAX_CONNECTIONS,
            IDLE_TIME,
            QUEUE_TIME);

    private NetworkSettings() {}

    private static Setting<Integer> bytes(String key, String byDefault, String max) {
        var parser = Setting.size(key, byDefault).parser();
        return new Setting<>(key, byDefault, "a size from 1k to " + max, value -> {
            long size = parser.apply(value);
            if (size < 1024 || size > parser.apply(max)) {
                throw new IllegalArgumentException();
            }
            return (int) size;
        });
    }
}
