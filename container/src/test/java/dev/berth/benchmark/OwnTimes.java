package dev.berth.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.junit.BerthExtension;
import dev.berth.junit.DeployedApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What has no counterpart on the peers, in seconds. */
final class OwnTimes {
    private final Map<String, Double> seconds = new LinkedHashMap<>();

    Map<String, Double> run(BerthExtension extension) throws IOException, InterruptedException {
        Path spring = BenchmarkApps.spring();
        try (Server server = new Server(Contender.BERTH)) {
            Files.writeString(
                    Files.createDirectories(server.home.resolve("conf/apps")).resolve("shop.properties"),
                    "stop-first=true");
            server.launch(1);
            server.deploy("shop", spring, "first");
            seconds.put("Longest hold of a request, stop-first redeploy of Spring Boot", hold(server, spring));
            Path javax = BenchmarkApps.javax();
            seconds.put("First deploy of a `javax` WAR with Spring 5", server.deploy("old", javax, "first"));
            seconds.put("Its redeploy", server.deploy("old", javax, "second"));
            seconds.put("`berth check`, small WAR", check(server, BenchmarkApps.small()));
            seconds.put("`berth check`, Spring Boot WAR", check(server, spring));
        }
        seconds.put("JUnit extension, small WAR", redeployTest(extension, "small", BenchmarkApps.small()));
        seconds.put("JUnit extension, then Spring Boot WAR", redeployTest(extension, "shop", spring));
        return seconds;
    }

    /** The first test launches Berth too. */
    private static double redeployTest(BerthExtension extension, String name, Path war) {
        long began = System.nanoTime();
        DeployedApp app = extension.deploy(name, war);
        app.redeploy();
        app.assertUnloaded();
        return Server.secondsSince(began);
    }

    private static double check(Server server, Path war) throws IOException, InterruptedException {
        return server.command("check", war.toAbsolutePath().toString());
    }

    private static double hold(Server server, Path war) throws IOException, InterruptedException {
        List<Double> holds = new ArrayList<>();
        for (int round = 0; round < Scale.count(5); round++) {
            Thread.sleep((long) (1000 * Scale.seconds(4)));
            Visitors visitors = new Visitors(server.port, "/shop/count");
            try (visitors) {
                server.deploy("shop", war, "v" + round);
            }
            assertThat(visitors.failed).hasValue(0);
            holds.add(visitors.slowestNanos.get() / 1e9);
        }
        return Results.median(holds);
    }
}
