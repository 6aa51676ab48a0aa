package dev.berth.benchmark;

import static dev.berth.benchmark.Contender.BERTH;
import static dev.berth.benchmark.Contender.TOMCAT;

import dev.berth.benchmark.Contender.Setup;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.List;

/** Redeploys, starts and plain requests, on each container in turn. */
final class Comparison {
    private final Results results = new Results();

    Results common() throws IOException, InterruptedException {
        makeArchives();
        List<Contender> all = List.of(Contender.values());
        redeploy("Redeploy, small WAR", BenchmarkApps.small(), Scale.count(9), 1, all);
        redeploy("Redeploy, Spring Boot WAR", BenchmarkApps.spring(), Scale.count(5), 3, all);
        for (int round = 0; round < Scale.count(7); round++) {
            for (Contender contender : all) {
                try (Server server = new Server(contender)) {
                    results.note("Start, one app", "s", 0.5, contender, server.launch(1));
                }
            }
        }
        for (int round = 0; round < Scale.count(3); round++) {
            for (Contender contender : all) {
                launchMany(contender, Scale.count(100));
            }
        }
        try (Servers servers = new Servers(Setup.PLAIN, Contender.AS_SHIPPED)) {
            for (Server server : servers) {
                server.deploy("site", BenchmarkApps.site(), "first");
                double cold = Throughput.microsPerRequest(server.port, "/site/version", 3);
                results.note("Request to a servlet, first 3 s", "µs", 1.0, server.contender, cold);
                Throughput.microsPerRequest(server.port, "/site/version", Scale.seconds(5));
            }
            requests(servers, "Request to a servlet", 1.0, "/site/version");
            requests(servers, "Request with an HTTP session", 1.0, "/site/count");
            requests(servers, "Request to a JSP", 1.0, "/site/list.jsp?q=tea");
            requests(servers, "File of 2 KB", 0.8, "/site/small.css");
            requests(servers, "File of 500 KB", 1.0, "/site/large.js");
        }
        return results;
    }

    /** What is less common, beside Tomcat alone. */
    Results wide() throws Exception {
        makeArchives();
        redeploy(
                "Redeploy, Spring Boot WAR with Hibernate",
                BenchmarkApps.hibernate(),
                Scale.count(5),
                4,
                List.of(BERTH, TOMCAT, Contender.TUNED_TOMCAT));
        try (Servers servers = new Servers(Setup.PLAIN, List.of(BERTH, TOMCAT))) {
            for (Server server : servers) {
                server.deploy("site", BenchmarkApps.site(), "first");
            }
            turns(servers, "File of 20 MB", "ms", server -> Transfers.millisPerDownload(server, "/site/film.mp4"));
            turns(servers, "Upload of 2 KB, CPU", "µs", server -> Transfers.cpuMicrosPerUpload(server, 2_000));
            turns(
                    servers,
                    "Upload of 20 MB, CPU",
                    "ms",
                    server -> Transfers.cpuMicrosPerUpload(server, 20_000_000) / 1000);
            turns(
                    servers,
                    "WebSocket message of 100 B, CPU",
                    "µs",
                    server -> Transfers.cpuMicrosPerMessage(server, 100));
            turns(
                    servers,
                    "WebSocket message of 50 KB, CPU",
                    "µs",
                    server -> Transfers.cpuMicrosPerMessage(server, 50_000));
        }
        try (Servers servers = new Servers(Setup.TLS, List.of(BERTH, TOMCAT))) {
            for (Server server : servers) {
                server.deploy("site", BenchmarkApps.site(), "first");
            }
            for (HttpClient.Version version : HttpClient.Version.values()) {
                String over = version == HttpClient.Version.HTTP_2 ? " over HTTP/2, CPU" : " over TLS, CPU";
                turns(
                        servers,
                        "Servlet" + over,
                        "µs",
                        server -> Transfers.cpuMicrosPerGet(server, version, "/site/version"));
                turns(
                        servers,
                        "File of 500 KB" + over,
                        "µs",
                        server -> Transfers.cpuMicrosPerGet(server, version, "/site/large.js"));
            }
        }
        return results;
    }

    /** So that no timed launch has to make a class-data archive, or to do without one. */
    private static void makeArchives() throws IOException, InterruptedException {
        try (Servers servers = new Servers(Setup.MANAGER, List.of(BERTH, Contender.TUNED_TOMCAT))) {
            for (Server server : servers) {
                server.deploy("app0", BenchmarkApps.small(), "next");
                server.shutDown();
            }
        }
    }

    private void launchMany(Contender contender, int apps) throws IOException, InterruptedException {
        try (Server server = new Server(contender)) {
            results.note("Start, " + apps + " apps", "s", 0.5, contender, server.launch(apps));
            results.note("Resident memory, " + apps + " apps", "MiB", 1.0, contender, server.residentMib());
        }
    }

    /** The pause lets a container finish what follows a redeploy, before the next one is timed. */
    private void redeploy(String measure, Path war, int rounds, int pauseSeconds, List<Contender> contenders)
            throws IOException, InterruptedException {
        try (Servers servers = new Servers(Setup.MANAGER, contenders)) {
            for (Server server : servers) {
                server.deploy("shop", war, "first");
            }
            for (int round = 0; round < rounds; round++) {
                for (Server server : servers) {
                    // Jetty scans once a second. Pauses of different lengths spread the drops over that second.
                    Thread.sleep((long) (1000 * Scale.seconds(pauseSeconds)) / 2 + 1000L * round / rounds);
                    results.note(measure, "s", 0.33, server.contender, server.deploy("shop", war, "v" + round));
                }
            }
        }
    }

    private void requests(Servers servers, String measure, double target, String path) throws IOException {
        for (Server server : servers) {
            Throughput.microsPerRequest(server.port, path, Scale.seconds(5));
        }
        for (int round = 0; round < Scale.count(5); round++) {
            for (Server server : servers) {
                results.note(
                        measure, "µs", target, server.contender, Throughput.microsPerRequest(server.port, path, 1));
            }
        }
    }

    private interface Reading {
        double of(Server server) throws Exception;
    }

    /** The first rounds only warm the servers up. */
    private void turns(Servers servers, String measure, String unit, Reading reading) throws Exception {
        for (int round = -Scale.count(12); round < Scale.count(5); round++) {
            for (Server server : servers) {
                double value = reading.of(server);
                if (round >= 0) {
                    results.note(measure, unit, 1.0, server.contender, value);
                }
            }
        }
    }
}
