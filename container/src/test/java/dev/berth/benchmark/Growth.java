package dev.berth.benchmark;

import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** What one piece of work costs Berth, and what ten times as much of it costs. */
record Growth(String measure, String unit, double tenth, double whole) {
    static List<Growth> ofApps() throws IOException, InterruptedException {
        int apps = Scale.count(100);
        double[] tenth = launch(apps);
        double[] whole = launch(10 * apps);
        String size = Report.count(10L * apps) + " apps";
        return List.of(
                new Growth("Start, " + size, "s", tenth[0], whole[0]),
                new Growth("Resident memory, " + size, "MiB", tenth[1], whole[1]));
    }

    static List<Growth> ofFiles() throws IOException, InterruptedException {
        int files = Scale.count(5000);
        double[] tenth = deploy(files);
        double[] whole = deploy(10 * files);
        String size = Report.count(10L * files) + " files";
        return List.of(
                new Growth("Deploy, WAR of " + size, "s", tenth[0], whole[0]),
                new Growth("Deploy, directory of " + size, "s", tenth[1], whole[1]));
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

    private static double[] launch(int apps) throws IOException, InterruptedException {
        try (Server server = new Server(Contender.BERTH)) {
            return new double[] {server.launch(apps), server.residentMib()};
        }
    }

    private static double[] deploy(int files) throws IOException, InterruptedException {
        try (Server server = new Server(Contender.BERTH)) {
            Path war = Files.write(
                    server.home.resolve("packed.war"),
                    withPages("packed", files).zip());
            Path directory = withPages("loose", files).writeTo(server.home.resolve("loose"));
            server.launch(1);
            return new double[] {
                server.deployByRename("packed", war, BenchmarkApps.FIRST_VERSION),
                server.deployByRename("loose", directory, BenchmarkApps.FIRST_VERSION)
            };
        }
    }

    private static TestApp withPages(String text, int files) {
        TestApp app = BenchmarkApps.smallApp();
        IntStream.range(0, files).forEach(n -> app.file("pages/" + n / 100 + "/" + n + ".html", text + " " + n));
        return app;
    }
}
