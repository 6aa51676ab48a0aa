package dev.berth.tool.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Words;
import dev.berth.core.verdict.Chain;
import dev.berth.core.verdict.RetiredLoader;
import dev.berth.tool.admin.Reports.Leaks;
import dev.berth.tool.cli.ApiClient.ApiResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(
        name = "leaks",
        description = "Wait for verdicts, and show each retained loader with its chain. Exits with 1 if there is one.")
final class LeaksCommand extends ApiCommand<Leaks> {
    private static final long POLL_NANOS = 100_000_000;
    private static final Setting<Duration> WAIT = Setting.duration("wait", "3m");

    @Option(names = "--wait", paramLabel = "TIME", description = "How long to wait for verdicts. Default: 3m.")
    private String waitTime = WAIT.byDefault();

    /** The loaders that had no verdict at the start, and still have none. Later redeploys do not prolong the wait. */
    private final List<String> awaited = new ArrayList<>();

    @Override
    ApiResponse<Leaks> request(ApiClient api) throws Refusal {
        long end = System.nanoTime() + limit().toNanos();
        ApiResponse<Leaks> response = api.get(Leaks.class, "leaks");
        awaited.addAll(response.report().pending());
        if (!awaited.isEmpty()) {
            System.err.println(Words.plain("Waiting for the verdict on " + String.join(", ", awaited)));
        }
        while (!awaited.isEmpty() && System.nanoTime() - end < 0) {
            LockSupport.parkNanos(POLL_NANOS);
            response = api.get(Leaks.class, "leaks");
            awaited.retainAll(response.report().pending());
        }
        return response;
    }

    @Override
    boolean failed(Leaks report) {
        return !report.leaks().isEmpty() || !awaited.isEmpty();
    }

    private Duration limit() {
        try {
            return WAIT.parser().apply(waitTime);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(commandLine(), "--wait must be " + WAIT.expected());
        }
    }

    @Override
    void show(Leaks report, Terminal out) {
        if (!awaited.isEmpty()) {
            out.problem(
                    "There is no verdict yet on " + String.join(", ", awaited) + ".",
                    "berth loaders shows what still drains, and --wait gives it more time.");
        } else if (report.leaks().isEmpty()) {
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
