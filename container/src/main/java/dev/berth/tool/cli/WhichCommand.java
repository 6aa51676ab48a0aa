package dev.berth.tool.cli;

import dev.berth.core.config.Refusal;
import dev.berth.tool.admin.Reports.Which;
import dev.berth.tool.cli.ApiClient.ApiResponse;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "which",
        description = {
            "Show where a class or resource comes from, and why.",
            "Asking loads nothing. Exits with 1 if the app cannot see it."
        })
final class WhichCommand extends ApiCommand<Which> {
    @Parameters(index = "0", paramLabel = "APP", description = "The app's name.")
    private String app = "";

    @Parameters(index = "1", paramLabel = "NAME", description = "Such as com.acme.Cart or logback.xml.")
    private String name = "";

    @Override
    ApiResponse<Which> request(ApiClient api) throws Refusal {
        return api.get(Which.class, "which", "app", app, "name", name);
    }

    @Override
    boolean failed(Which which) {
        return !which.found();
    }

    @Override
    void show(Which which, Terminal out) {
        if (!which.found()) {
            out.line(app + " sees no " + which.kind() + " " + which.name() + ". " + which.rule());
            return;
        }
        out.line(which.kind() + " " + which.name(), Terminal.BOLD);
        out.line("  from     " + which.source() + " (" + which.loader() + ")");
        out.line("  rule     " + which.rule());
        which.shadows().forEach(copy -> out.line("  shadows  " + copy.source() + " (" + copy.loader() + ")"));
        if (which.loaded() != null) {
            out.line("  loaded   " + (which.loaded() ? "yes" : "not yet"));
        }
    }
}
