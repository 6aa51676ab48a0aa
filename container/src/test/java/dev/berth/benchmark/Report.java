package dev.berth.benchmark;

import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Prints Markdown, and keeps it in target/benchmark/results.md. */
final class Report {
    static final Path FOLDER = Path.of("target/benchmark").toAbsolutePath();

    private final Path file;

    Report() throws IOException {
        file = Files.writeString(Files.createDirectories(FOLDER).resolve("results.md"), "");
    }

    void paragraph(String text) throws IOException {
        System.out.println("\n" + text);
        Files.writeString(file, text + "\n\n", APPEND);
    }

    /** The first row is the heading. */
    void table(List<List<String>> rows) throws IOException {
        StringBuilder[] lines = new StringBuilder[rows.size() + 1];
        Arrays.setAll(lines, line -> new StringBuilder("|"));
        for (int column = 0; column < rows.get(0).size(); column++) {
            int at = column;
            int width =
                    rows.stream().mapToInt(row -> row.get(at).length()).max().orElseThrow();
            lines[1].append("-".repeat(width + 2)).append('|');
            for (int row = 0; row < rows.size(); row++) {
                String cell = rows.get(row).get(column);
                lines[row == 0 ? 0 : row + 1].append(" " + cell + " ".repeat(width - cell.length()) + " |");
            }
        }
        paragraph(String.join("\n", lines));
    }

    /** Three significant digits. */
    static String figure(double value) {
        return BigDecimal.valueOf(value).round(new MathContext(3)).toPlainString();
    }

    static String count(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    static String mib(long bytes) {
        return figure(bytes / 1048576.0) + " MiB";
    }
}
