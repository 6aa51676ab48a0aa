package dev.berth.feature.network;

import dev.berth.core.config.Setting;
import java.time.Duration;
import java.util.List;

/** The settings that docs/production.md explains. */
final class NetworkSettings {
    static final Setting<String> TLS_STORE = Setting.text("tls-store", "");
    static final Setting<String> TLS_PASSWORD = Setting.text("tls-password", "");
    static final Setting<Boolean> ADMIN_TLS = Setting.flag("admin-tls", false);
    static final Setting<List<String>> PROXIES = Setting.list("proxies");
    static final Setting<String> PROXY_HEADERS = Setting.choice("proxy-headers", "x-forwarded", "forwarded");
    static final Setting<String> ACCESS_LOG_DIR = Setting.text("access-log-dir", "");
    static final Setting<Integer> ACCESS_LOG_DAYS = Setting.number("access-log-days", 31, 0, 36_500);
    static final Setting<Boolean> COMPRESSION = Setting.flag("compression", false);
    static final Setting<Integer> MAX_FORM_SIZE = Setting.sizeUpTo("max-form-size", "2m", "1g");
    static final Setting<Integer> MAX_FORM_FIELDS = Setting.number("max-form-fields", 10_000, 1, 10_000_000);
    static final Setting<Integer> MAX_CONNECTIONS = Setting.number("max-connections", 10_000, 1, 10_000_000);
    static final Setting<Duration> QUEUE_TIME = Setting.duration("queue-time", "30s");

    static final List<Setting<?>> ALL = List.of(
            TLS_STORE,
            TLS_PASSWORD,
            ADMIN_TLS,
            PROXIES,
            PROXY_HEADERS,
            ACCESS_LOG_DIR,
            ACCESS_LOG_DAYS,
            COMPRESSION,
            MAX_FORM_SIZE,
            MAX_FORM_FIELDS,
            MAX_CONNECTIONS,
            QUEUE_TIME);

    private NetworkSettings() {}
}
