package dev.berth.tool.cli;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Words;
import dev.berth.core.deploy.AppStatus;
import dev.berth.core.deploy.Trouble;
import dev.berth.core.history.AppError;
import dev.berth.core.history.Build;
import dev.berth.core.history.Traffic;
import dev.berth.core.verdict.AppliedCure;
import dev.berth.core.verdict.RetiredLoader;
import dev.berth.core.verdict.Verdict;
import dev.berth.tool.admin.Reports.Status;
import dev.berth.tool.cli.ApiClient.ApiResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description = "Show apps, versions, problems and verdicts; for one app, its recent errors too.")
final class StatusCommand extends ApiCommand<Status> {
    private static final int MAX_UNLOADED_SHOWN = 10;

    private static final int MAX_TRACES_SHOWN = 5;

    @Parameters(arity = "0..1", paramLabel = "APP", description = "Only this app, with its recent errors.")
    private String only = "";

    @Override
    ApiResponse<Status> request(ApiClient api) throws Refusal {
        return api.get(Status.class, "status", "app", only);
    }

    @Override
    void show(Status status, Terminal out) {
        if (status.apps().isEmpty()) {
            out.line(only.isEmpty() ? "No app is deployed. Try berth deploy FILE." : only + " is not deployed.");
        } else {
            List<List<String>> rows = new ArrayList<>();
            rows.add(List.of("APP", "STATE", "PATH", "GENERATION", "AGE", "REQUESTS", "SESSIONS", "VERSION", "NOTES"));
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
        status.apps().forEach(app -> showProblems(app, out));
        for (Trouble trouble : status.troubles()) {
            out.line("");
            out.problem(trouble.subject() + " was refused. " + trouble.problem(), trouble.advice());
            if (!trouble.subject().endsWith("/")) {
                out.line("  berth undeploy " + trouble.subject() + " clears this.", Terminal.FAINT);
            }
        }
        if (!only.isEmpty() && !status.apps().isEmpty()) {
            out.line("");
            showErrors(status.apps().get(0), status.errors(), out);
        }
        if (!status.retired().isEmpty()) {
            out.line("");
            showRetired(status.retired(), out);
        }
    }

    private void showProblems(AppStatus app, Terminal out) {
        if (!app.withoutEffect().isEmpty()) {
            out.line("");
            out.line(app.name() + " declares what has no effect on Berth:");
            app.withoutEffect().forEach(item -> out.line("  " + item));
        }
        if (app.traffic() != null && app.traffic().failing() != null) {
            out.line("");
            out.problem(
                    app.name() + "#" + app.generation() + " is failing: "
                            + app.traffic().failing() + ".",
                    (only.isEmpty() ? "berth status " + app.name() + " shows the errors, and " : "") + "berth rollback "
                            + app.name() + " goes back.");
        }
        if (app.problem() != null) {
            out.line("");
            out.problem(app.name() + ": the latest version was refused. " + app.problem(), app.advice());
        }
    }

    private static void showErrors(AppStatus app, List<AppError> errors, Terminal out) {
        Traffic traffic = app.traffic();
        if (traffic != null) {
            out.line("In the last minute: " + Words.count(traffic.requestsLastMinute(), "request") + ", "
                    + Words.count(traffic.errorsLastMinute(), "error") + ".");
        }
        out.line(
                errors.isEmpty()
                        ? "No errors since Berth started."
                        : "Recent errors, the latest first; --json has the whole traces:");
        int traces = 0;
        for (AppError error : errors) {
            out.line("  " + Words.count(error.count(), "time") + " in #" + error.generation() + ", last at "
                    + Terminal.time(error.lastTime()) + " on " + error.method() + " " + error.path() + ": "
                    + error.summary());
            if (error.trace() != null && traces++ < MAX_TRACES_SHOWN) {
                out.trace(error.trace());
            }
        }
    }

    private static List<String> row(AppStatus app) {
        List<String> notes = new ArrayList<>();
        if (app.starting() != null) {
            notes.add("#" + app.starting() + " is starting");
        }
        if (app.rolledBack()) {
            notes.add("rolled back" + (app.release() == null ? "" : " to release " + app.release()));
        }
        if (app.traffic() != null
                && app.traffic().mostlyErrors()
                && app.traffic().failing() == null) {
            notes.add("most requests end with a 5xx");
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
                app.build().equals(Build.UNKNOWN) ? "-" : app.build().toString(),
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
                rows.add(List.of(
                        each.name(),
                        each.verdict().toString(),
                        String.valueOf(each.classes()),
                        each.served() ? notes(each) : ("never served; " + notes(each)).replaceFirst("; $", "")));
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
