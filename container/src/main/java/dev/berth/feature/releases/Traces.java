package dev.berth.feature.releases;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.config.Sha256;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Turns what an app has thrown into text of a bounded size. */
final class Traces {
    private static final int LONGEST_LINE = 500;
    private static final int LONGEST_TRACE = 32_000;
    private static final int MOST_FRAMES = 150;
    private static final Pattern SURROUNDING_CODE =
            Pattern.compile("(java|jdk|sun|org\\.eclipse\\.jetty|dev\\.berth)\\.");

    private Traces() {}

    /**
     * Equal for exceptions that were thrown in the same way. Messages are left out, since they hold ids and input, and
     * so are the container's frames, which depend on how the request reached its thread.
     */
    static String fingerprint(Throwable failure) {
        StringBuilder text = new StringBuilder();
        for (Throwable cause : ExceptionUtils.getThrowableList(failure)) {
            text.append(cause.getClass().getName());
            if (cause.getCause() == null && cause.getClass().getName().equals("org.apache.jasper.JasperException")) {
                // Every compile error comes from the same place.
                text.append(cause.getMessage());
            }
            for (StackTraceElement frame : cause.getStackTrace()) {
                if (!SURROUNDING_CODE.matcher(frame.getClassName()).lookingAt()) {
                    text.append(' ').append(frame.getClassName()).append(':').append(frame.getLineNumber());
                }
            }
        }
        return Sha256.of(text.toString().getBytes(UTF_8));
    }

    /** The root cause, in one line. */
    static String summary(Throwable failure) {
        Throwable root = ExceptionUtils.getRootCause(failure);
        try {
            return StringUtils.normalizeSpace(line(root.toString()));
        } catch (RuntimeException ofItsMessage) {
            return root.getClass().getName();
        }
    }

    static String of(Throwable failure) {
        try {
            return bounded(ExceptionUtils.getStackTrace(failure));
        } catch (RuntimeException ofItsMessage) {
            return failure.getClass().getName() + " cannot be printed";
        }
    }

    static String line(String text) {
        return StringUtils.abbreviate(text, LONGEST_LINE);
    }

    /** Long lines and deep stacks are cut. If that is not enough the middle is, since the root cause is at the end. */
    static String bounded(String trace) {
        List<String> lines = new ArrayList<>();
        int frames = 0;
        for (String line : trace.lines().toList()) {
            frames = line.stripLeading().startsWith("at ") ? frames + 1 : 0;
            if (frames <= MOST_FRAMES) {
                lines.add(frames == MOST_FRAMES ? "\t..." : StringUtils.abbreviate(line, 4 * LONGEST_LINE));
            }
        }
        return StringUtils.abbreviateMiddle(String.join("\n", lines), "\n...\n", LONGEST_TRACE);
    }
}
