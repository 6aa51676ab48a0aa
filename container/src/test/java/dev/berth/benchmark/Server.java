package dev.berth.benchmark;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.berth.e2e.Berth;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;

/** One container in a process and a throwaway home. All times are seconds, taken from outside. */
final class Server implements AutoCloseable {
    final Path home;
    final int port;
    private final Contender contender;
    private final ProcessBuilder command;
    private Process process;

    Server(Contender contender) throws IOException, InterruptedException {
        this.contender = contender;
        home = Files.createTempDirectory("berth-benchmark");
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        command = contender
                .prepare(home, port)
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("console.log").toFile());
    }

    void javaOptions(String options) {
        command.environment().put("JAVA_OPTS", options);
    }

    /** Launches with this many small apps, named app0 and up, and returns the time until all of them answer. */
    double launch(int appCount) throws IOException, InterruptedException {
        List<String> apps =
                IntStream.range(0, appCount).mapToObj(n -> "app" + n).toList();
        Path war = BenchmarkApps.small();
        for (String app : apps) {
            Files.copy(war, home.resolve(contender.dropFolder).resolve(app + ".war"));
        }
        long began = System.nanoTime();
        process = command.start();
        for (String app : apps) {
            awaitVersion(app, BenchmarkApps.FIRST_VERSION);
        }
        return secondsSince(began);
    }

    /** Drops a copy of the WAR that differs in one file, and returns the time until that version answers. */
    double deploy(String app, Path war, String version) throws IOException, InterruptedException {
        Path staged = BenchmarkApps.withVersion(war, version, home.resolve(app + ".war"));
        return deployByRename(app, staged, version);
    }

    /** Renames a WAR or a directory into the drop folder, and returns the time until it answers. */
    double deployByRename(String app, Path staged, String version) throws IOException, InterruptedException {
        long began = System.nanoTime();
        Files.move(staged, home.resolve(contender.dropFolder).resolve(staged.getFileName()), ATOMIC_MOVE);
        awaitVersion(app, version);
        return secondsSince(began);
    }

    /** The body of the answer, or else why there is none. */
    String text(String path) {
        try (Connection connection = new Connection(port)) {
            return connection.get(path, "").getContent();
        } catch (IOException e) {
            return e.toString();
        }
    }

    double residentMib() throws IOException {
        return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmRSS:"))
                .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
                .sum();
    }

    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }

    @Override
    public void close() throws IOException {
        if (process != null) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
        PathUtils.deleteDirectory(home);
    }

    private void awaitVersion(String app, String version) throws IOException, InterruptedException {
        long began = System.nanoTime();
        while (!version.equals(text("/" + app + "/version"))) {
            if (!process.isAlive() || secondsSince(began) > 2 * Berth.PATIENCE.toSeconds()) {
                List<String> log = Files.readAllLines(home.resolve("console.log"));
                throw new AssertionError("%s never served %s of %s. Its log ends:%n%s"
                        .formatted(
                                contender.title,
                                version,
                                app,
                                String.join("\n", log.subList(Math.max(0, log.size() - 40), log.size()))));
            }
            Thread.sleep(5);
        }
    }
}
