package dev.berth.tool.cli;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Words;
import dev.berth.core.loading.Conflict;
import dev.berth.tool.admin.Reports.Conflicts;
import dev.berth.tool.cli.ApiClient.ApiResponse;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "conflicts", description = "Show the classes that an app has twice, by pair of jars.")
final class ConflictsCommand extends ApiCommand<Conflicts> {
    private static final int MAX_CLASSES_SHOWN = 10;

    @Parameters(paramLabel = "APP", description = "The app's name.")
    private String app = "";

    @Override
    ApiResponse<Conflicts> request(ApiClient api) throws Refusal {
        return api.get(Conflicts.class, "conflicts", "app", app);
    }

    @Override
    void show(Conflicts report, Terminal out) {
        if (report.conflicts().isEmpty()) {
            out.line(app + " has no duplicate class.");
        }
        for (Conflict pair : report.conflicts()) {
            Set<String> differing = Set.copyOf(pair.differing());
            out.line(
                    pair.winner() + " (" + pair.winnerLoader() + ") wins over " + pair.shadowed() + " ("
                            + pair.shadowedLoader() + "): "
                            + Words.count(pair.classes().size(), "class") + ", "
                            + (differing.isEmpty() ? "identical" : differing.size() + " with different bytes"),
                    Terminal.BOLD);
            Stream.concat(pair.differing().stream(), pair.classes().stream())
                    .distinct()
                    .limit(MAX_CLASSES_SHOWN)
                    .forEach(name -> out.line((differing.contains(name) ? "  differs  " : "  same     ") + name));
            if (pair.classes().size() > MAX_CLASSES_SHOWN) {
                out.line(
                        "  and " + (pair.classes().size() - MAX_CLASSES_SHOWN) + " more; --json lists them.",
                        Terminal.FAINT);
            }
        }
    }
}
