package dev.berth.feature.tomcat;

import dev.berth.core.config.Settings;
import java.net.URL;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The attributes of a {@code <Resource>} for a pool, in the spellings of DBCP, Tomcat JDBC, HikariCP and c3p0. */
final class JdbcResource {
    private static final String URL = "url|jdbcUrl";
    private static final String PROPERTIES = "connectionProperties";

    /** Those that say where the database is and who connects to it. */
    private static final List<Row> CONNECTION = List.of(
            new Row("url", URL, ".*", value -> value),
            new Row("user", "username|user", ".*", value -> value),
            new Row("password", "password", ".*", value -> value),
            new Row("driver", "driverClassName|driverClass", ".*", String::strip));

    private static final List<Row> POOL = List.of(
            new Row(
                    "pool-size",
                    "maxTotal|maxActive|maximumPoolSize|maxPoolSize",
                    "-?\\d{1,4}",
                    size -> isUnlimited(size) ? "10000" : size),
            new Row(
                    "wait-time",
                    "maxWaitMillis|maxWait|connectionTimeout",
                    "-?\\d{1,9}",
                    millis -> isUnlimited(millis) ? "24h" : millis + "ms"),
            new Row("auto-commit", "defaultAutoCommit|autoCommit", "true|false", JdbcResource::asWord),
            new Row("read-only", "defaultReadOnly|readOnly", "true|false", JdbcResource::asWord),
            new Row(
                    "isolation",
                    "defaultTransactionIsolation|transactionIsolation",
                    "(TRANSACTION_)?(NONE|READ_(UN)?COMMITTED|REPEATABLE_READ|SERIALIZABLE)",
                    JdbcResource::asWord),
            new Row("init-sql", "initSQL|connectionInitSqls?", ".*", value -> value));

    /** Berth's pool validates and renews its connections by itself. */
    private static final Pattern NOT_NEEDED = Pattern.compile(
            "name|type|auth|scope|description|factory|singleton|closeMethod|initialSize|m(in|ax|inimum)Idle|minPoolSize|test.*"
                    + "|validation.*|.*Evict.*|idleTimeout|maxAge|maxLifetime|jmxEnabled|" + PROPERTIES,
            Pattern.CASE_INSENSITIVE);

    private record Row(String key, String attributes, String values, UnaryOperator<String> convert) {
        boolean takes(Map.Entry<String, String> attribute) {
            return attribute.getKey().matches("(?i)" + attributes)
                    && attribute.getValue().matches("(?is)" + values);
        }
    }

    private JdbcResource() {}

    static boolean isOne(Map<String, String> attributes) {
        return attributes.entrySet().stream()
                .anyMatch(each ->
                        each.getKey().matches("(?i)" + URL) && each.getValue().startsWith("jdbc:"));
    }

    /** Where the app's settings name a database, the driver and credentials for another one must not reach it. */
    static Map<String, String> asSettings(String prefix, Map<String, String> attributes, Settings own) {
        Map<String, String> settings = new TreeMap<>();
        boolean connects = !own.has(prefix + "url");
        for (Row row : connects ? allRows() : POOL) {
            attributes.entrySet().stream()
                    .filter(row::takes)
                    .forEach(each -> settings.put(prefix + row.key, row.convert.apply(each.getValue())));
        }
        for (String property : (connects ? attributes.getOrDefault(PROPERTIES, "") : "").split(";", -1)) {
            String[] parts = property.split("=", 2);
            if (!parts[0].isBlank()) {
                settings.put(prefix + "property." + parts[0].strip(), parts.length == 2 ? parts[1].strip() : "");
            }
        }
        return settings;
    }

    /** The names of the attributes that Berth does not know, or whose value it cannot read. */
    static List<String> withoutEffect(Map<String, String> attributes) {
        return attributes.entrySet().stream()
                .filter(each -> !NOT_NEEDED.matcher(each.getKey()).matches()
                        && allRows().stream().noneMatch(row -> row.takes(each)))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static List<Row> allRows() {
        return Stream.concat(CONNECTION.stream(), POOL.stream()).toList();
    }

    private static boolean isUnlimited(String number) {
        return Integer.parseInt(number) <= 0;
    }

    private static String asWord(String constant) {
        return constant.toLowerCase(Locale.ROOT).replace("transaction_", "").replace('_', '-');
    }
}
