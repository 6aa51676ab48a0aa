package dev.berth.core.config;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One line for each event, with any details indented below it. Whatever a line contains, it stays one line. */
public final class Log {
    private static final Logger LOGGER = LoggerFactory.getLogger("berth");

    private Log() {}

    public static void info(String line, String... details) {
        LOGGER.info(render(line, details));
    }

    public static void warn(String line, String... details) {
        LOGGER.warn(render(line, details));
    }

    private static String render(String line, String[] details) {
        StringBuilder text = new StringBuilder(Words.plain(line));
        for (String detail : details) {
            if (!detail.isEmpty()) {
                text.append(System.lineSeparator()).append("  ").append(Words.plain(detail));
            }
        }
        return text.toString();
    }
}
