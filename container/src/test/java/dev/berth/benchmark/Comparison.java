package dev.berth.benchmark;

import static dev.berth.benchmark.Report.figure;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The same work on each container, one container at a time. */
final class Comparison {
    private final Map<String, Result> results = new LinkedHashMap<>();

    /** The readings of one measure, in which less is better. */
    record Result(String measure, String unit, double target, Map<Contender, List<Double>> readings) {
        double median(Contender contender) {
            List<Double> sorted = readings.get(contender).stream().sorted().toList();
            return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
        }

        double ratio() {
            return median(Contender.BERTH) / Math.min(median(Contender.TOMCAT), median(Contender.JETTY));
        }

        String text(Contender contender) {
            return figure(median(contender)) + " " + unit;
        }
    }

    List<Result> run() throws IOException, InterruptedException {
        Path spring = BenchmarkApps.spring();
        for (Contender contender : Contender.values()) {
            launchOne(contender); // Unmeasured: fills the file cache, and lets Berth's launcher make its archive.
            redeploy(contender, "Redeploy, small WAR", 0.1, BenchmarkApps.small(), Scale.count(5));
            redeploy(contender, "Redeploy, Spring Boot WAR", 0.5, spring, Scale.count(3));
        }
        // The containers take turns, so that a slow spell of the machine does not fall on one of them.
        for (int round = 0; round < Scale.count(5); round++) {
            for (Contender contender : Contender.values()) {
                note("Start, one app", "s", 0.8, contender, launchOne(contender));
            }
        }
        for (int round = 0; round < Scale.count(3); round++) {
            for (Contender contender : Contender.values()) {
                launchMany(contender, Scale.count(100));
            }
        }
        for (Contender contender : Contender.values()) {
            throughput(contender);
        }
        return List.copyOf(results.values());
    }

    private static double launchOne(Contender contender) throws IOException, InterruptedException {
        try (Server server = new Server(contender)) {
            return server.launch(1);
        }
    }

    private void launchMany(Contender contender, int apps) throws IOException, InterruptedException {
        try (Server server = new Server(contender)) {
            note("Start, " + apps + " apps", "s", 0.8, contender, server.launch(apps));
            note("Resident memory, " + apps + " apps", "MiB", 1.0, contender, server.residentMib());
        }
    }

    private void redeploy(Contender contender, String measure, double target, Path war, int rounds)
            throws IOException, InterruptedException {
        try (Server server = new Server(contender)) {
            server.launch(1);
            server.deploy("shop", war, "first");
            for (int round = 0; round < rounds; round++) {
                // The peers scan once a second. Pauses of different lengths spread the drops over that second.
                Thread.sleep(1100 + 1000L * round / rounds);
                note(measure, "s", target, contender, server.deploy("shop", war, "v" + round));
            }
        }
    }

    private void throughput(Contender contender) throws IOException, InterruptedException {
        try (Server server = new Server(contender)) {
            server.launch(1);
            Throughput.microsPerRequest(server.port, Scale.seconds(12));
            for (int round = 0; round < Scale.count(3); round++) {
                double micros = Throughput.microsPerRequest(server.port, Scale.seconds(2));
                note("Time per request", "µs", 1.1, contender, micros);
            }
        }
    }

    private void note(String measure, String unit, double target, Contender contender, double reading) {
        results.computeIfAbsent(measure, key -> new Result(measure, unit, target, new EnumMap<>(Contender.class)))
                .readings()
                .computeIfAbsent(contender, key -> new ArrayList<>())
                .add(reading);
    }
}
