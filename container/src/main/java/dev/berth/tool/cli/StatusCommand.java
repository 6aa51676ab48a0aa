package dev.berth.tool.cli;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Words;
import dev.berth.core.deploy.AppStatus;
import dev.berth.core.verdict.AppliedCure;
import dev.berth.core.verdict.RetiredLoader;
import dev.berth.core.verdict.Verdict;
import dev.berth.tool.admin.Reports.Status;
import dev.berth.tool.cli.ApiClient.ApiResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;

@Command(name = "status", description = "Show apps, generations, problems and verdicts.")
final class StatusCommand extends ApiCommand<Status> {
    private static final int MAX_UNLOADED_SHOWN = 10;

    @Override
    ApiResponse<Status> request(ApiClient api) throws Refusal {
        return api.get(Status.class, "status");
    }

    @Override
    void show(Status status, Terminal out) {
        if (status.apps().isEmpty()) {
            out.line("No app is deployed. Try berth deploy FILE.");
        } else {
            List<List<String>> rows = new ArrayList<>();
            rows.add(List.of("APP", "STATE", "PATH", "GENERATION", "AGE", "REQUESTS", "SESSIONS", "NOTES"));
            status.apps().forEach(app -> rows.add(row(app)));
            out.table(rows);
        }
        List<String> orders = status.apps().stream()
                .map(AppStatus::order)
                .filter(Objects::nonNull)
                .toList();
        if (!orders.isEmpty()) {
            out.line("");
            orders.forEach(order -> out.line(order, Terminal.FAINT));
        }
        for (AppStatus app : status.apps()) {
            if (!app.withoutEffect().isEmpty()) {
                out.line("");
                out.line(app.name() + " declares what has no effect on Berth:");
                app.withoutEffect().forEach(item -> out.line("  " + item));
            }
            if (app.problem() != null) {
                out.line("");
                out.line(app.name() + ": the latest version was refused. " + app.problem(), Terminal.RED);
                if (app.advice() != null && !app.advice().isEmpty()) {
                    out.line("  " + app.advice());
                }
            }
        }
        if (!status.retired().isEmpty()) {
            out.line("");
            showRetired(status.retired(), out);
        }
    }

    private static List<String> row(AppStatus app) {
        List<String> notes = new ArrayList<>();
        if (app.starting() != null) {
            notes.add("#" + app.starting() + " is starting");
        }
        if (app.rolledBack()) {
            notes.add("rolled back");
        }
        if (!app.patched().isEmpty()) {
            notes.add("patched: " + String.join(", ", app.patched()));
        }
        return List.of(
                app.name(),
                app.state(),
                app.path(),
                Objects.toString(app.generation(), "-"),
                app.ageSeconds() == null ? "-" : age(app.ageSeconds()),
                String.valueOf(app.requests()),
                String.valueOf(app.sessions()),
                String.join("; ", notes));
    }

    /**
     * Lists the retired loaders. Older ones that have unloaded are only counted, because a day's redeploys would push
     * the apps off the screen.
     */
    private static void showRetired(List<RetiredLoader> retired, Terminal out) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("RETIRED", "VERDICT", "CLASSES", "NOTES"));
        for (int i = 0; i < retired.size(); i++) {
            RetiredLoader each = retired.get(i);
            if (each.verdict() != Verdict.UNLOADED || i >= retired.size() - MAX_UNLOADED_SHOWN) {
                rows.add(List.of(each.name(), each.verdict().toString(), String.valueOf(each.classes()), notes(each)));
            }
        }
        out.table(rows);
        int hidden = retired.size() - (rows.size() - 1);
        if (hidden > 0) {
            out.line(Words.count(hidden, "earlier generation") + " unloaded; --json lists them.", Terminal.FAINT);
        }
    }

    private static String notes(RetiredLoader retired) {
        if (retired.verdict() == Verdict.RETAINED) {
            return retired.holder() + "; see berth leaks";
        }
        List<String> cures =
                retired.cures().stream().map(AppliedCure::cure).distinct().toList();
        return cures.isEmpty() ? "" : "cured: " + String.join(", ", cures);
    }

    private static String age(long seconds) {
        if (seconds < 120) {
            return seconds + " s";
        }
        long minutes = seconds / 60;
        return minutes < 120 ? minutes + " min" : minutes < 48 * 60 ? minutes / 60 + " h" : minutes / (24 * 60) + " d";
    }
}
