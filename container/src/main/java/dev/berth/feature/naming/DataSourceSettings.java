package dev.berth.feature.naming;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The validated settings of one DataSource. It is not a record, whose toString would show the password. */
final class DataSourceSettings {
    private static final Pattern KEY = Pattern.compile(
            "(.+?)\\.(url|user|password|driver|pool-size|wait-time|auto-commit|read-only|isolation|init-sql|property\\..+)");
    private static final Setting<Integer> POOL_SIZE = Setting.number("pool-size", 10, 1, 10_000);
    private static final Setting<Duration> WAIT_TIME = Setting.duration("wait-time", "30s");
    private static final Setting<Boolean> AUTO_COMMIT = Setting.flag("auto-commit", true);
    private static final Setting<Boolean> READ_ONLY = Setting.flag("read-only", false);
    private static final Setting<String> ISOLATION = Setting.choice(
            "isolation", "default", "none", "read-uncommitted", "read-committed", "repeatable-read", "serializable");

    final String name;
    final String url;
    final String driver;
    final int poolSize;
    final Duration waitTime;
    final boolean autoCommit;
    final boolean readOnly;
    final String isolation;
    final String initSql;
    final Properties properties = new Properties();

    private DataSourceSettings(String name, Map<String, String> values, String file) throws Refusal {
        this.name = name;
        url = values.getOrDefault("url", "");
        if (!url.startsWith("jdbc:")) {
            throw new Refusal("datasource." + name + ".url in " + file + " must be a URL that begins with jdbc:.", "");
        }
        driver = values.getOrDefault("driver", "");
        poolSize = read(POOL_SIZE, values, file);
        waitTime = read(WAIT_TIME, values, file);
        autoCommit = read(AUTO_COMMIT, values, file);
        readOnly = read(READ_ONLY, values, file);
        isolation = read(ISOLATION, values, file);
        initSql = values.getOrDefault("init-sql", "");
        values.forEach((key, value) -> {
            if (key.equals("user") || key.equals("password") || key.startsWith("property.")) {
                properties.setProperty(key.replaceFirst("^property\\.", ""), value);
            }
        });
    }

    /** @param settings the app's {@code datasource.} settings, with that prefix removed from the keys */
    static List<DataSourceSettings> all(Map<String, String> settings, String file) throws Refusal {
        Map<String, Map<String, String>> byName = new TreeMap<>();
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            Matcher key = KEY.matcher(setting.getKey());
            if (!key.matches()) {
                throw new Refusal(
                        "datasource." + setting.getKey() + " in " + file + " is no setting.",
                        "After datasource.NAME. comes url, user, password, driver, pool-size, wait-time"
                                + ", auto-commit, read-only, isolation, init-sql or property.KEY.");
            }
            byName.computeIfAbsent(key.group(1), unused -> new TreeMap<>()).put(key.group(2), setting.getValue());
        }
        List<DataSourceSettings> dataSources = new ArrayList<>();
        for (Map.Entry<String, Map<String, String>> each : byName.entrySet()) {
            dataSources.add(new DataSourceSettings(each.getKey(), each.getValue(), file));
        }
        return dataSources;
    }

    private <T> T read(Setting<T> setting, Map<String, String> values, String file) throws Refusal {
        try {
            return setting.parser().apply(values.getOrDefault(setting.key(), setting.byDefault()));
        } catch (IllegalArgumentException e) {
            String key = "datasource." + name + "." + setting.key();
            throw new Refusal(key + " in " + file + " must be " + setting.expected() + ".", "");
        }
    }
}
