package dev.berth.tool.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.tool.dev.project.ErrorReport;
import dev.berth.tool.dev.project.ErrorReport.Excerpt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the place in the project's own files that a stack trace leads to. */
record SourceLookup(List<String> roots) {
    private static final Pattern FRAME = Pattern.compile(
            "\\sat (?:\\S*/)?(?<folder>(?:[^.(\\s]+\\.)*)[^.(\\s]+\\.[^.(\\s]+\\((?<file>[^:)]+):(?<line>\\d{1,9})\\)");

    /** Jasper's words for an exception, for an error in a page's Java, and for one in its tags. */
    private static final List<Pattern> PAGES = Stream.of(
                    "processing (?:JSP page )?\\[(?<file>[^]]+)] at line \\[(?<line>\\d{1,9})]",
                    "at line: \\[(?<line>\\d{1,9})] in the jsp file: \\[(?<file>[^]]+)]",
                    "(?<file>/[^\\s\\[]+) \\(line: \\[(?<line>\\d{1,9})]")
            .map(Pattern::compile)
            .toList();

    ErrorReport report(String title, String advice, String trace) {
        List<String> causes = new ArrayList<>(List.of(trace.split("(?m)^Caused by: ", -1)));
        Collections.reverse(causes);
        Optional<Excerpt> inCode =
                causes.stream().flatMap(cause -> inCode(cause).stream()).findFirst();
        return new ErrorReport(
                title,
                advice,
                Stream.concat(inCode.stream(), inPage(trace).stream()).toList(),
                trace);
    }

    private Optional<Excerpt> inCode(String cause) {
        for (Matcher frame = FRAME.matcher(cause); frame.find(); ) {
            String path = frame.group("folder").replace('.', '/') + frame.group("file");
            Optional<Excerpt> excerpt =
                    excerpt(path, frame.group("line"), cause.lines().findFirst().orElse(""));
            if (excerpt.isPresent()) {
                return excerpt;
            }
        }
        return Optional.empty();
    }

    private Optional<Excerpt> inPage(String trace) {
        return PAGES.stream()
                .map(pattern -> pattern.matcher(trace))
                .filter(Matcher::find)
                .flatMap(place -> excerpt(place.group("file"), place.group("line"), "").stream())
                .findFirst();
    }

    /** A request's text can reach a message, so the path must not lead out of the project. */
    private Optional<Excerpt> excerpt(String path, String line, String message) {
        for (String root : roots) {
            try {
                Path file = Path.of(root, path).normalize();
                if (file.startsWith(root) && Files.isRegularFile(file)) {
                    String source = new String(Files.readAllBytes(file), UTF_8);
                    return Optional.of(Excerpt.of(file.toString(), Integer.parseInt(line), message, source));
                }
            } catch (IOException | InvalidPathException e) {
                // The trace is shown without its source.
            }
        }
        return Optional.empty();
    }
}
