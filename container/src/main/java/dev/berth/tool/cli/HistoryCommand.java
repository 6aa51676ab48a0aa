package dev.berth.tool.cli;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Words;
import dev.berth.core.history.AppHistory;
import dev.berth.core.history.Build;
import dev.berth.core.history.HistoryEntry;
import dev.berth.tool.cli.ApiClient.ApiResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "history", description = "Show what was deployed to an app, and what became of it.")
final class HistoryCommand extends ApiCommand<AppHistory> {
    private static final int DIGITS_OF_A_DIGEST = 12;

    @Parameters(index = "0", paramLabel = "APP", description = "The app's name. It may have been undeployed.")
    private String app = "";

    @Option(names = "--traces", description = "Show the stack trace of each refused or failing generation.")
    private boolean traces;

    @Override
    ApiResponse<AppHistory> request(ApiClient api) throws Refusal {
        return api.get(AppHistory.class, "releases", "app", app);
    }

    /** The newest comes last, where the prompt is. */
    @Override
    void show(AppHistory history, Terminal out) {
        List<HistoryEntry> entries = new ArrayList<>(history.entries());
        Collections.reverse(entries);
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(
                "#", "OUTCOME", "TIME", "CAUSE", "RELEASE", "VERSION", "FILE", "SHA-256", "START", "5XX", "LOADER",
                "NOTES"));
        entries.forEach(entry -> rows.add(row(entry)));
        out.table(rows);
        entries.forEach(entry -> showProblem(entry, out));
        showRollbacks(history, out);
    }

    private void showRollbacks(AppHistory history, Terminal out) {
        List<String> hints = new ArrayList<>();
        if (history.rollbackTo() != null) {
            hints.add("berth rollback " + app + " returns to release " + history.rollbackTo() + ".");
        }
        if (hasReleaseToName(history.entries())) {
            hints.add("berth rollback " + app + " --to N returns to any release that is kept.");
        }
        if (!hints.isEmpty()) {
            out.line("");
            out.line(String.join(" ", hints), Terminal.FAINT);
        }
    }

    /** An only release is worth naming just to bring back an app that was undeployed. */
    private static boolean hasReleaseToName(List<HistoryEntry> newestFirst) {
        long kept = newestFirst.stream()
                .filter(HistoryEntry::kept)
                .map(HistoryEntry::release)
                .distinct()
                .count();
        return kept > 1 || (kept == 1 && newestFirst.get(0).outcome().equals("undeployed"));
    }

    private void showProblem(HistoryEntry entry, Terminal out) {
        if (entry.problem() != null) {
            out.line("");
            String name = entry.generation() == null
                    ? "At " + Terminal.time(entry.time()) + " a version"
                    : app + "#" + entry.generation();
            out.problem(
                    name
                            + (entry.outcome().equals("failing")
                                    ? (entry.current() ? " is" : " was") + " failing: "
                                    : " was refused. ")
                            + entry.problem(),
                    entry.advice());
            if (traces && entry.trace() != null) {
                out.trace(entry.trace());
            }
        }
    }

    private static List<String> row(HistoryEntry entry) {
        String digest = Objects.toString(entry.sha256(), "-");
        return List.of(
                Objects.toString(entry.generation(), "-"),
                entry.outcome(),
                Terminal.time(entry.time()),
                entry.cause(),
                Objects.toString(entry.release(), "-"),
                entry.build().equals(Build.UNKNOWN) ? "-" : entry.build().toString(),
                Objects.toString(entry.file(), "-"),
                digest.substring(0, Math.min(DIGITS_OF_A_DIGEST, digest.length())),
                entry.millis() == null ? "-" : entry.millis() + " ms",
                entry.release() == null ? "-" : entry.errors() + "/" + entry.requests(),
                Objects.toString(entry.verdict(), "-"),
                notes(entry));
    }

    private static String notes(HistoryEntry entry) {
        List<String> notes = new ArrayList<>();
        if (entry.current()) {
            notes.add("current");
        } else if (entry.release() != null && !entry.kept()) {
            notes.add("no longer kept");
        }
        if (entry.order() != null) {
            notes.add(entry.order().contains(" starts beside ") ? "overlap" : "stop first");
        }
        if (entry.edits() > 0) {
            notes.add(Words.count(entry.edits(), "edit") + " to pages");
        }
        return String.join("; ", notes);
    }
}
