package dev.berth.benchmark;

import dev.berth.e2e.Berth;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The outcome of many redeploys of one app, back to back, under load and within a cap on Metaspace. */
record Soak(int redeploys, long cap, long unloaded, Visitors visitors, Vitals early, Vitals late) {
    /** What Berth uses once the retired generations are gone. Sizes are bytes. */
    record Vitals(long heap, long metaspace, long metaspaceCommitted, long threads, long openFiles, long disk) {
        static Vitals of(Server server) {
            long[] jvm = Stream.of(server.text("/probe/vitals").split(" "))
                    .mapToLong(Long::parseLong)
                    .toArray();
            long disk = FileUtils.sizeOf(server.home.resolve("work").toFile())
                    + FileUtils.sizeOf(server.home.resolve("data").toFile());
            return new Vitals(jvm[0], jvm[1], jvm[2], jvm[3], jvm[4], disk);
        }
    }

    static Soak small() throws IOException, InterruptedException {
        return run(BenchmarkApps.small(), Scale.count(1000), 96L << 20);
    }

    static Soak spring() throws IOException, InterruptedException {
        Path war = BenchmarkApps.spring();
        return run(war, Scale.count(50), metaspaceOfThreeCopies(war));
    }

    private static long metaspaceOfThreeCopies(Path war) throws IOException, InterruptedException {
        try (Server server = new Server(Contender.BERTH)) {
            launch(server);
            for (int copy = 0; copy < 3; copy++) {
                server.deploy("shop" + copy, war, "first");
            }
            return Vitals.of(server).metaspaceCommitted();
        }
    }

    private static Soak run(Path war, int redeploys, long cap) throws IOException, InterruptedException {
        try (Server server = new Server(Contender.BERTH)) {
            server.javaOptions("-XX:MaxMetaspaceSize=" + cap + " -Xlog:class+unload:file=unload.log::filecount=0");
            launch(server);
            server.deploy("shop", war, "first");
            int tenth = (redeploys + 9) / 10;
            try (Visitors visitors = new Visitors(server.port, "/shop/count")) {
                redeploy(server, war, 0, tenth);
                Vitals early = Vitals.of(server);
                long unloaded = redeploy(server, war, tenth, redeploys);
                return new Soak(redeploys, cap, unloaded, visitors, early, Vitals.of(server));
            }
        }
    }

    private static void launch(Server server) throws IOException, InterruptedException {
        server.launch(1);
        server.deploy("probe", BenchmarkApps.probe(), "first");
    }

    /** Redeploys, gives the retired loaders time to go, and returns how many are gone. It asks for no collection. */
    private static long redeploy(Server server, Path war, int from, int to) throws IOException, InterruptedException {
        for (int n = from; n < to; n++) {
            server.deploy("shop", war, "v" + n);
        }
        long began = System.nanoTime();
        while (unloaded(server) < to && Server.secondsSince(began) < Berth.PATIENCE.toSeconds()) {
            Thread.sleep(500);
        }
        return unloaded(server);
    }

    private static long unloaded(Server server) throws IOException {
        String witness = "unloading class " + BenchmarkApps.WITNESS + " ";
        try (Stream<String> lines = Files.lines(server.home.resolve("unload.log"))) {
            return lines.filter(line -> line.contains(witness)).count();
        }
    }
}
