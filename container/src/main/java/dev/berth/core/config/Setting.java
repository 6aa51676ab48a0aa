package dev.berth.core.config;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One setting: its key, its default as a user would write it, and how to read a value.
 *
 * @param key ends in a dot for a family, such as {@code param.}, whose members {@link Settings#under} lists
 * @param expected completes "KEY must be ..."
 * @param parser throws IllegalArgumentException for a value that it cannot take
 */
public record Setting<T>(String key, String byDefault, String expected, Function<String, T> parser) {
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,12})\\s*([a-z]*)");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final Map<String, Long> BYTES = Map.of(
            "", 1L, "k", 1L << 10, "kib", 1L << 10, "m", 1L << 20, "mib", 1L << 20, "g", 1L << 30, "gib", 1L << 30);

    public static Setting<String> text(String key, String byDefault) {
        return new Setting<>(key, byDefault, "text", value -> value);
    }

    public static Setting<String> family(String prefix) {
        return text(prefix, "");
    }

    public static Setting<Boolean> flag(String key, boolean byDefault) {
        return new Setting<>(key, String.valueOf(byDefault), "true or false", value -> {
            require(value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false"));
            return Boolean.valueOf(value);
        });
    }

    public static Setting<Integer> number(String key, int byDefault, int min, int max) {
        return new Setting<>(key, String.valueOf(byDefault), "a number from " + min + " to " + max, value -> {
            int number = Integer.parseInt(value);
            require(number >= min && number <= max);
            return number;
        });
    }

    public static Setting<Duration> duration(String key, String byDefault) {
        return new Setting<>(
                key,
                byDefault,
                "a time with its unit, such as 500ms, 30s or 5m",
                value -> Duration.ofMillis(amount(value, MILLIS)));
    }

    public static Setting<Long> size(String key, String byDefault) {
        return new Setting<>(key, byDefault, "a size such as 8192, 64k, 200m or 2g", value -> amount(value, BYTES));
    }

    public static Setting<Integer> sizeUpTo(String key, String byDefault, String max) {
        return new Setting<>(key, byDefault, "a size from 1k to " + max, value -> {
            long size = amount(value, BYTES);
            require(size >= 1024 && size <= amount(max, BYTES));
            return (int) size;
        });
    }

    public static Setting<String> choice(String key, String byDefault, String... others) {
        return new Setting<>(key, byDefault, byDefault + " or " + String.join(" or ", others), value -> {
            String lower = value.toLowerCase(Locale.ROOT);
            require(lower.equals(byDefault) || List.of(others).contains(lower));
            return lower;
        });
    }

    /** Words between commas or spaces; empty by default. */
    public static Setting<List<String>> list(String key) {
        return new Setting<>(key, "", "a list", Setting::words);
    }

    public static List<String> words(String value) {
        return Arrays.stream(value.split("[,\\s]+", -1))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    boolean covers(String name) {
        return key.endsWith(".") ? name.startsWith(key) && !name.equals(key) : name.equals(key);
    }

    private static long amount(String value, Map<String, Long> units) {
        Matcher matcher = AMOUNT.matcher(value.toLowerCase(Locale.ROOT));
        require(matcher.matches());
        long unit = units.getOrDefault(matcher.group(2), 0L);
        long number = Long.parseLong(matcher.group(1));
        // Milliseconds must still fit when they are turned into nanoseconds.
        require(unit > 0 && number <= Long.MAX_VALUE / 2_000_000 / unit);
        return number * unit;
    }

    private static void require(boolean valid) {
        if (!valid) {
            throw new IllegalArgumentException();
        }
    }
}
