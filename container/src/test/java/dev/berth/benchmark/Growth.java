package dev.berth.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What pieces of work cost Berth at one size. The report sets that beside their cost at ten times the size. */
final class Growth {
    private final Map<String, Reading> readings = new LinkedHashMap<>();
    private final int divisor;

    record Reading(double value, String unit) {}

    /** @param divisor by which each size is less than the full one */
    Growth(int divisor) {
        this.divisor = divisor;
    }

    Map<String, Reading> run() throws IOException, InterruptedException {
        ofApps(Scale.count(1000));
        ofFiles(Scale.count(50_000));
        ofSessions(Scale.count(100_000));
        ofUploads(Scale.count(50_000));
        return readings;
    }

    /** The share of one core that the whole process takes while nothing happens, in percent. */
    static double idlePercent(int apps) throws IOException, InterruptedException {
        try (Server server = new Server(Contender.BERTH)) {
            server.launch(apps);
            Thread.sleep((long) (1000 * Scale.seconds(10))); // The JIT compilers are still at work after a start.
            Duration before = server.cpuTime();
            long began = System.nanoTime();
            Thread.sleep((long) (1000 * Scale.seconds(20)));
            return server.cpuTime().minus(before).toMillis() / 10.0 / Server.secondsSince(began);
        }
    }

    private void ofApps(int full) throws IOException, InterruptedException {
        String size = ", " + Report.count(full) + " apps";
        try (Server server = new Server(Contender.BERTH)) {
            note("Start" + size, server.launch(full / divisor));
            readings.put("Resident memory" + size, new Reading(server.residentMib(), "MiB"));
            note("Redeploy of one" + size, server.deploy("app0", BenchmarkApps.small(), "next"));
            for (String command : List.of(
                    "status", "loaders", "leaks", "history app0", "reload app0", "rollback app0", "undeploy app0")) {
                note("`berth " + command.split(" ", 2)[0] + "`" + size, server.command(command.split(" ")));
            }
            note("Shutdown" + size, server.shutDown());
        }
    }

    private void ofFiles(int full) throws IOException, InterruptedException {
        String size = " of " + Report.count(full) + " files";
        try (Server server = new Server(Contender.BERTH)) {
            Path war = Files.write(
                    server.home.resolve("built.war"),
                    withPages("packed", full / divisor).zip());
            Path directory = withPages("loose", full / divisor).writeTo(server.home.resolve("loose"));
            server.launch(1);
            note("Deploy, WAR" + size, server.deploy("packed", war, "first"));
            note("Redeploy, WAR" + size, thirdRedeploy(server, "packed", war));
            note("Deploy, directory" + size, server.deployByRename("loose", directory, BenchmarkApps.FIRST_VERSION));
            Thread.sleep(3000);
            long began = System.nanoTime();
            Files.writeString(server.home.resolve("deploy/loose/pages/0/0.html"), "edited");
            await().atMost(Berth.PATIENCE)
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> server.text("/loose/pages/0/0.html").equals("edited"));
            note("Edit of one page, directory" + size, Server.secondsSince(began));
        }
    }

    private void ofSessions(int full) throws IOException, InterruptedException {
        try (Server server = new Server(Contender.BERTH)) {
            server.launch(1);
            try (Connection connection = new Connection(server.port)) {
                for (int n = 0; n < full / divisor; n++) {
                    assertThat(connection.get("/app0/count", "").getContent()).isEqualTo("1");
                }
            }
            String size = ", " + Report.count(full) + " HTTP sessions";
            long began = System.nanoTime();
            note("Redeploy" + size, server.deploy("app0", BenchmarkApps.small(), "next"));
            server.command("leaks");
            note("The same until `berth leaks` ends" + size, Server.secondsSince(began));
            note("Shutdown" + size, server.shutDown());
        }
    }

    private void ofUploads(int full) throws IOException, InterruptedException {
        try (Server server = new Server(Contender.BERTH)) {
            server.launch(1);
            Path root = server.home.resolve("data/app0/files");
            for (int n = 0; n < full / divisor; n++) {
                Files.writeString(
                        Files.createDirectories(root.resolve("uploads/" + n / 1000))
                                .resolve(n + ".txt"),
                        "a");
            }
            note("Redeploy, " + Report.count(full) + " uploads", thirdRedeploy(server, "app0", BenchmarkApps.small()));
        }
    }

    /** By then Berth has learnt what changes between versions. */
    private static double thirdRedeploy(Server server, String app, Path war) throws IOException, InterruptedException {
        double seconds = 0;
        for (int n = 0; n < 3; n++) {
            Thread.sleep((long) (1000 * Math.max(3, 2 * seconds)));
            seconds = server.deploy(app, war, "v" + n);
        }
        return seconds;
    }

    private void note(String measure, double seconds) {
        readings.put(measure, new Reading(seconds, "s"));
    }

    private static TestApp withPages(String text, int files) {
        TestApp app = BenchmarkApps.smallApp();
        IntStream.range(0, files).forEach(n -> app.file("pages/" + n / 100 + "/" + n + ".html", text + " " + n));
        return app;
    }
}
