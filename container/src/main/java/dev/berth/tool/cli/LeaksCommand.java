package dev.berth.tool.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.berth.core.config.Refusal;
import dev.berth.core.verdict.Chain;
import dev.berth.core.verdict.RetiredLoader;
import dev.berth.tool.admin.Reports.Leaks;
import dev.berth.tool.cli.ApiClient.ApiResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;

@Command(name = "leaks", description = "Show each retained loader with its chain. Exits with 1 if there is one.")
final class LeaksCommand extends ApiCommand<Leaks> {
    @Override
    ApiResponse<Leaks> request(ApiClient api) throws Refusal {
        return api.get(Leaks.class, "leaks");
    }

    @Override
    boolean failed(Leaks report) {
        return !report.leaks().isEmpty();
    }

    @Override
    void show(Leaks report, Terminal out) {
        if (report.leaks().isEmpty()) {
            out.line("No loader is retained.");
        }
        report.leaks().stream()
                .collect(groupingBy(
                        leak -> List.of(leak.app(), leak.holder(), leak.chain()), LinkedHashMap::new, toList()))
                .values()
                .forEach(repeats -> showGroup(repeats, out));
    }

    private static void showGroup(List<RetiredLoader> repeats, Terminal out) {
        RetiredLoader leak = repeats.get(repeats.size() - 1);
        String names = repeats.stream().map(RetiredLoader::name).collect(joining(", "));
        out.line(names + " retained: " + leak.holder(), Terminal.BOLD);
        for (int i = 0; i < leak.chain().size(); i++) {
            boolean culprit = Objects.equals(leak.culprit(), i);
            out.line("  " + leak.chain().get(i) + (culprit ? Chain.MARK : ""), culprit ? Terminal.RED : "");
        }
        out.line("  " + leak.advice());
        out.line("");
    }
}
