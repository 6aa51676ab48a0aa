package dev.berth.benchmark;

import static dev.berth.benchmark.Report.count;
import static dev.berth.benchmark.Report.figure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.berth.benchmark.Soak.Vitals;
import dev.berth.junit.BerthExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Run by `mvn -Pbenchmark verify`, and described in docs/performance.md. It reports times and asserts none. */
@TestMethodOrder(MethodOrderer.MethodName.class)
@Timeout(value = 1, unit = TimeUnit.DAYS, threadMode = Timeout.ThreadMode.SAME_THREAD)
class BerthBenchmark {
    private static final List<String> PARTS =
            List.of(System.getProperty("parts", "compare,wide,soak,growth").split(",", -1));

    private static Report report;

    @RegisterExtension
    final BerthExtension extension = new BerthExtension();

    @BeforeAll
    static void describeTheMachine() throws IOException {
        assertThat(PARTS).as("-Dparts").isSubsetOf("compare", "wide", "soak", "growth");
        report = new Report();
        report.paragraph("Java %s on %s %s with %s cores, at scale %s."
                .formatted(
                        Runtime.version(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        Runtime.getRuntime().availableProcessors(),
                        Scale.FACTOR));
    }

    @Test
    void compare() throws Exception {
        assumeTrue(PARTS.contains("compare"));
        Results results = new Comparison().common();
        report.table(results.table());
        Files.writeString(Report.FOLDER.resolve("performance.svg"), Chart.svg(results.all()));
    }

    @Test
    void compareWidely() throws Exception {
        assumeTrue(PARTS.contains("wide"));
        report.table(new Comparison().wide().table());
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("measure", "Berth"));
        new OwnTimes().run(extension).forEach((measure, seconds) -> rows.add(List.of(measure, figure(seconds) + " s")));
        report.table(rows);
    }

    @Test
    void growth() throws Exception {
        assumeTrue(PARTS.contains("growth"));
        int apps = Scale.count(100);
        double idle = Growth.idlePercent(apps); // First, so that no timed launch has to make the class-data archive.
        Map<String, Growth.Reading> tenths = new Growth(10).run();
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("measure", "at a tenth", "in full", "factor"));
        new Growth(1).run().forEach((measure, whole) -> {
            double tenth = tenths.get(measure).value();
            rows.add(List.of(
                    measure,
                    figure(tenth) + " " + whole.unit(),
                    figure(whole.value()) + " " + whole.unit(),
                    figure(whole.value() / tenth)));
        });
        report.table(rows);
        report.paragraph("With " + apps + " idle apps, the process takes " + figure(idle) + "% of one core.");
    }

    @Test
    void soakASmallApp() throws Exception {
        assumeTrue(PARTS.contains("soak"));
        judge("small WAR", Soak.small());
    }

    @Test
    void soakASpringBootApp() throws Exception {
        assumeTrue(PARTS.contains("soak"));
        judge("Spring Boot WAR", Soak.spring());
    }

    private static void judge(String app, Soak soak) throws IOException {
        Visitors visitors = soak.visitors();
        report.table(List.of(
                List.of("soak", app),
                List.of("Redeploys", count(soak.redeploys())),
                List.of("Loaders unloaded", count(soak.unloaded())),
                List.of("Requests answered", count(visitors.answered.get())),
                List.of("Requests failed", count(visitors.failed.get())),
                List.of("Session updates lost", count(visitors.lostUpdates.get())),
                List.of("Slowest request", figure(visitors.slowestNanos.get() / 1e6) + " ms"),
                List.of("Metaspace cap", Report.mib(soak.cap())),
                trend("Metaspace", soak, vitals -> Report.mib(vitals.metaspace())),
                trend("Heap", soak, vitals -> Report.mib(vitals.heap())),
                trend("Threads", soak, vitals -> count(vitals.threads())),
                trend("Open files", soak, vitals -> count(vitals.openFiles())),
                trend("Disk", soak, vitals -> Report.mib(vitals.disk()))));
        assertThat(visitors.answered).as("requests answered").hasPositiveValue();
        assertThat(visitors.failed).as("requests failed").hasValue(0);
        assertThat(visitors.lostUpdates).as("session updates lost").hasValue(0);
        assertThat(soak.unloaded()).as("loaders unloaded").isEqualTo(soak.redeploys());
    }

    private static List<String> trend(String what, Soak soak, Function<Vitals, String> reading) {
        return List.of(what, reading.apply(soak.early()) + " to " + reading.apply(soak.late()));
    }
}
