package dev.berth.tool.cli;

import dev.berth.core.config.Words;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Help.Ansi;

/**
 * Prints aligned text to standard output, in colour only on a terminal. Control characters are escaped, so that text
 * from an app cannot send commands to the terminal.
 */
final class Terminal {
    static final String BOLD = "1";
    static final String FAINT = "2";
    static final String RED = "31";

    private static final Map<String, String> STATE_COLOURS = Map.of(
            "serving", "32",
            "unloaded", "32",
            "starting", "33",
            "draining", "33",
            "pending", "33",
            "failed", RED,
            "retained", RED);

    private final boolean coloured = Ansi.AUTO.enabled();

    void line(String text) {
        line(text, "");
    }

    void line(String text, String style) {
        System.out.println(styled(Words.plain(text), style));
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
                line.append(styled(cell, index == 0 ? BOLD : column == 1 ? STATE_COLOURS.getOrDefault(cell, "") : ""));
                line.append(" ".repeat(widths[column] - cell.length() + 2));
            }
            System.out.println(line.toString().stripTrailing());
        }
    }

    private String styled(String text, String style) {
        return coloured && !style.isEmpty() ? "\033[" + style + "m" + text + "\033[0m" : text;
    }
}
