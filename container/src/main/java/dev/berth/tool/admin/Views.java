package dev.berth.tool.admin;

import dev.berth.core.config.Home;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.deploy.AppStatus;
import dev.berth.core.deploy.Container;
import dev.berth.core.loading.Conflict;
import dev.berth.core.loading.Origin;
import dev.berth.core.loading.Origin.Copy;
import dev.berth.core.verdict.Retired;
import dev.berth.core.verdict.Verdict;
import dev.berth.tool.admin.Reports.App;
import dev.berth.tool.admin.Reports.Conflicts;
import dev.berth.tool.admin.Reports.Leaks;
import dev.berth.tool.admin.Reports.Pair;
import dev.berth.tool.admin.Reports.RetiredLoader;
import dev.berth.tool.admin.Reports.Status;
import dev.berth.tool.admin.Reports.Which;
import java.time.Duration;
import java.time.Instant;

/** Turns the container's state into reports. */
record Views(Container container, Home home, long uploadLimit) {
    Status status() {
        return new Status(
                Views.class.getPackage().getImplementationVersion(),
                System.getProperty("java.version"),
                home.root().toString(),
                container.uri().toString(),
                container.ready(),
                uploadLimit,
                container.apps().stream().map(Views::app).toList(),
                container.retired().stream().map(Views::retired).toList());
    }

    Leaks leaks() {
        return new Leaks(container.retired().stream()
                .filter(each -> each.verdict() == Verdict.RETAINED)
                .map(Views::retired)
                .toList());
    }

    Which which(String app, String name) throws Refusal {
        Origin origin = container.inspect(app, loader -> Origin.of(loader, name));
        Copy winner = origin.winner();
        boolean above = winner != null && !winner.loader().contains("#");
        return new Which(
                app,
                origin.name(),
                origin.isClass() ? "class" : "resource",
                winner != null,
                winner == null ? null : winner.loader(),
                winner == null ? null : winner.source(),
                origin.rule(),
                origin.isClass() ? origin.loaded() || (above && LoaderTree.loadedAbove(origin.name())) : null,
                origin.shadowed());
    }

    Conflicts conflicts(String app) throws Refusal {
        return new Conflicts(
                app,
                container.inspect(app, Conflict::in).stream().map(Views::pair).toList());
    }

    private static App app(AppStatus app) {
        Instant since = app.since();
        Problem problem = app.problem();
        return new App(
                app.name(),
                app.path(),
                app.state(),
                Reports.generation(app.generation()),
                since == null ? null : Duration.between(since, Instant.now()).toSeconds(),
                Reports.generation(app.starting()),
                app.inFlight(),
                app.sessions(),
                app.snapshot().isEmpty() ? null : app.snapshot(),
                app.patched(),
                app.rolledBack(),
                problem == null ? null : problem.what(),
                problem == null ? null : problem.action());
    }

    private static RetiredLoader retired(Retired retired) {
        return new RetiredLoader(
                retired.name(),
                retired.app(),
                retired.generation(),
                retired.verdict().toString(),
                retired.classes(),
                retired.cures(),
                retired.holder(),
                retired.chain().stream()
                        .map(line -> line.replace(Retired.MARK, ""))
                        .toList(),
                retired.culprit() < 0 ? null : retired.culprit(),
                retired.advice());
    }

    private static Pair pair(Conflict conflict) {
        return new Pair(
                conflict.winner().source(),
                conflict.winner().loader(),
                conflict.shadowed().source(),
                conflict.shadowed().loader(),
                conflict.classes(),
                conflict.differing());
    }
}
