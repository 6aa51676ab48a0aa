package dev.berth.feature.leaks.heap;

import java.util.regex.Pattern;

/** Names for the log that are the same in every generation, and that run none of an app's code. */
public final class DisplayNames {
    private static final Pattern HIDDEN_SUFFIX = Pattern.compile("(\\$\\$Lambda)?(\\$\\d+)?/0x\\p{XDigit}+");

    private DisplayNames() {}

    /** The class of an object, or the class itself, without the number and address that the JVM gives a lambda. */
    public static String of(Object object) {
        return plain((object instanceof Class<?> type ? type : object.getClass()).getTypeName());
    }

    public static String plain(String className) {
        return HIDDEN_SUFFIX.matcher(className).replaceFirst("$1");
    }

    public static String quoted(Thread thread) {
        return '"' + (thread.getName().isEmpty() ? "unnamed" : thread.getName()) + '"';
    }
}
