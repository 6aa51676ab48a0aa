package dev.berth.core.config;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One line for each event, with any details indented below it. Whatever a line contains, it stays one line. */
public final class Log {
    private static final Logger LOGGER = LoggerFactory.getLogger("berth");

    private Log() {}

    /** Call this before a second thread can log. One that races SLF4J's set-up may get a logger that stays silent. */
    public static void initialize() {
        // Loading this class has done it.
    }

    public static void info(String line, String... details) {
        LOGGER.info(render(line, details));
    }

    /** The line, the problem's cause behind it, and its remedy below. */
    public static void warn(String line, Problem problem) {
        warn(line + " " + problem.what(), problem.action());
    }

    public static void warn(String line, String... details) {
        LOGGER.warn(render(line, details));
    }

    /** For a bug in Berth, with its stack trace. */
    public static void error(String line, Throwable fault) {
        LOGGER.error(Words.plain(line), fault);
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
