package dev.berth.tool.cli;

import dev.berth.core.config.Words;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;

/**
 * Prints aligned text to standard output, in colour only on a terminal. Control characters are escaped, so that text
 * from an app cannot send commands to the terminal.
 */
final class Terminal {
    static final String BOLD = "1";
    static final String FAINT = "2";
    static final String RED = "31";

    private static final String GREEN = "32";
    private static final String YELLOW = "33";

    private static final int LINES_OF_A_CAUSE = 12;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneId.systemDefault());

    private final boolean coloured = Ansi.AUTO.enabled();

    void line(String text) {
        line(text, "");
    }

    void line(String text, String style) {
        System.out.println(styled(Words.plain(text), style));
    }

    void problem(String what, @Nullable String advice) {
        line(what, RED);
        if (advice != null && !advice.isEmpty()) {
            line("  " + advice);
        }
    }

    /**
     * Prints the top of each cause in a stack trace, without the container's frames. It is indented, so that no line can
     * pass for one of Berth's.
     */
    void trace(String trace) {
        List<String> lines = trace.replace("\t", "  ")
                .lines()
                .filter(line -> !line.matches(" +at (org\\.eclipse\\.jetty|dev\\.berth)\\..*"))
                .toList();
        int cause = 0;
        for (int i = 0; i < lines.size(); i++) {
            cause = lines.get(i).startsWith("Caused by: ") ? i : cause;
            if (i - cause <= LINES_OF_A_CAUSE) {
                line("    " + (i - cause == LINES_OF_A_CAUSE ? "  ..." : lines.get(i)), FAINT);
            }
        }
    }

    /** In this machine's time zone, as the log has it. */
    static String time(long millis) {
        return TIME.format(Instant.ofEpochMilli(millis));
    }

    /** The first row is the heading. The second column holds a state, which is printed in that state's colour. */
    void table(List<List<String>> rows) {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] =
                        Math.max(widths[column], Words.plain(row.get(column)).length());
            }
        }
        for (int index = 0; index < rows.size(); index++) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = Words.plain(rows.get(index).get(column));
                line.append(styled(cell, index == 0 ? BOLD : column == 1 ? colourOf(cell) : ""));
                line.append(" ".repeat(widths[column] - cell.length() + 2));
            }
            System.out.println(line.toString().stripTrailing());
        }
    }

    private static String colourOf(String state) {
        return switch (state) {
            case "serving", "unloaded" -> GREEN;
            case "starting", "draining", "pending", "stopped" -> YELLOW;
            case "refused", "failing", "failed", "retained" -> RED;
            default -> "";
        };
    }

    private String styled(String text, String style) {
        return coloured && !style.isEmpty() ? "\033[" + style + "m" + text + "\033[0m" : text;
    }
}
