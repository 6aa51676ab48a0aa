package dev.berth.tool.admin;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.deploy.Container;
import dev.berth.core.loading.Conflict;
import dev.berth.core.loading.Origin;
import dev.berth.core.loading.Origin.Copy;
import dev.berth.core.verdict.Verdict;
import dev.berth.tool.admin.Reports.Conflicts;
import dev.berth.tool.admin.Reports.Leaks;
import dev.berth.tool.admin.Reports.Status;
import dev.berth.tool.admin.Reports.Which;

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
                container.apps(),
                container.retired());
    }

    Leaks leaks() {
        return new Leaks(container.retired().stream()
                .filter(each -> each.verdict() == Verdict.RETAINED)
                .toList());
    }

    Which which(String app, String name) throws Refusal {
        Origin origin = container.inspect(app, loader -> Origin.of(loader, name));
        Copy winner = origin.winner();
        boolean fromJdkOrBerth = winner != null && !winner.loader().contains("#");
        return new Which(
                app,
                origin.name(),
                origin.isClass() ? "class" : "resource",
                winner != null,
                winner == null ? null : winner.loader(),
                winner == null ? null : winner.source(),
                origin.rule(),
                origin.isClass()
                        ? origin.loaded() || (fromJdkOrBerth && LoaderTree.isLoadedByJdkOrBerth(origin.name()))
                        : null,
                origin.shadowed());
    }

    Conflicts conflicts(String app) throws Refusal {
        return new Conflicts(app, container.inspect(app, Conflict::in));
    }
}
