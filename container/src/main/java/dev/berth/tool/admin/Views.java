package dev.berth.tool.admin;

import dev.berth.core.config.AppName;
import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.deploy.Container;
import dev.berth.core.deploy.Trouble;
import dev.berth.core.loading.Conflict;
import dev.berth.core.loading.Origin;
import dev.berth.core.loading.Origin.Copy;
import dev.berth.core.verdict.LoaderNode;
import dev.berth.core.verdict.RetiredLoader;
import dev.berth.core.verdict.Verdict;
import dev.berth.core.watch.DropFolder;
import dev.berth.tool.admin.Reports.Conflicts;
import dev.berth.tool.admin.Reports.Leaks;
import dev.berth.tool.admin.Reports.Status;
import dev.berth.tool.admin.Reports.Which;
import java.util.List;
import java.util.stream.Stream;

/** Turns the container's state into reports. */
record Views(Container container, Home home, long uploadLimit) {
    /** Of one app with its recent errors, or of all where the name is empty. */
    Status status(String app) throws Refusal {
        List<Trouble> troubles = container.troubles().stream()
                .filter(each -> app.isEmpty()
                        || each.subject().endsWith("/")
                        || each.subject().equals(app))
                .toList();
        boolean wasRefused = troubles.stream().anyMatch(each -> each.subject().equals(app));
        return new Status(
                Views.class.getPackage().getImplementationVersion(),
                System.getProperty("java.version"),
                home.root().toString(),
                container.uri().toString(),
                container.ready(),
                container.isStopping(),
                uploadLimit,
                app.isEmpty() ? container.apps() : wasRefused ? List.of() : List.of(container.app(app)),
                troubles,
                container.retired().stream()
                        .filter(each -> app.isEmpty() || each.app().equals(app))
                        .toList(),
                app.isEmpty() ? List.of() : container.errors(app));
    }

    /** What a deployment under this name would be called. */
    Reports.Name name(String given) throws Refusal {
        String app = AppName.withoutVersion(given);
        DropFolder.checkName(app);
        return new Reports.Name(app, AppName.path(app));
    }

    /** The pending loaders are read first, so that one which gets its verdict meanwhile is not missed. */
    Leaks leaks() {
        List<String> pending = container.loaders().stream()
                .flatMap(shared -> Stream.concat(Stream.of(shared), shared.children().stream()))
                .filter(LoaderNode::isLeaving)
                .map(LoaderNode::name)
                .toList();
        List<RetiredLoader> retained = container.retired().stream()
                .filter(each -> each.verdict() == Verdict.RETAINED)
                .toList();
        return new Leaks(retained, pending);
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
