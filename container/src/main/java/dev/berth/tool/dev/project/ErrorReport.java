package dev.berth.tool.dev.project;

import java.util.ArrayList;
import java.util.List;

/**
 * What has gone wrong in a project, for the terminal and the browser.
 *
 * @param advice may be empty
 * @param details a stack trace or Maven's messages; may be empty
 */
public record ErrorReport(String title, String advice, List<Excerpt> excerpts, String details) {

    /** One place in a file with the lines around it, of which the first has the number {@code firstLine}. */
    public record Excerpt(String file, int line, String message, int firstLine, List<String> lines) {
        private static final int LINES_AROUND = 3;

        public static Excerpt of(String file, int line, String message, String source) {
            int firstLine = Math.max(1, line - LINES_AROUND);
            List<String> lines = source.lines()
                    .limit(Math.max(0, line + LINES_AROUND))
                    .skip(firstLine - 1)
                    .toList();
            return new Excerpt(file, line, message, firstLine, lines);
        }

        /** In the form that terminals and editors make a link of. */
        public String place() {
            return file + ":" + line;
        }
    }

    public static ErrorReport of(String title, String advice) {
        return new ErrorReport(title, advice, List.of(), "");
    }

    /** The whole report, for a client that does not ask for HTML. */
    public String text() {
        return title + "\n" + String.join("\n", lines()) + "\n";
    }

    /** What follows the title, as plain text. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>(advice.lines().toList());
        for (Excerpt excerpt : excerpts) {
            lines.addAll((excerpt.place() + ": " + excerpt.message()).lines().toList());
            excerpt.lines().stream()
                    .skip(Math.max(0, excerpt.line() - excerpt.firstLine()))
                    .findFirst()
                    .ifPresent(source -> lines.add("  " + source.strip()));
        }
        lines.addAll(details.lines().toList());
        return lines.stream().map(line -> line.replace("\t", "    ")).toList();
    }
}
