package dev.berth.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.KeyStores;
import dev.berth.junit.internal.Guard;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import org.apache.commons.lang3.ArrayUtils;

/** One container in a process and a throwaway home. All times are seconds, taken from outside. */
final class Server implements Closeable {
    final Path home;
    final int port;
    final Contender contender;
    private final Contender.Setup setup;
    private final SSLContext tls;
    private final Map<HttpClient.Version, HttpClient> clients = new EnumMap<>(HttpClient.Version.class);
    private final ProcessBuilder command;
    private final Guard guard;
    private Process process;

    Server(Contender contender) throws IOException, InterruptedException {
        this(contender, Contender.Setup.PLAIN);
    }

    Server(Contender contender, Contender.Setup setup) throws IOException, InterruptedException {
        this.contender = contender;
        this.setup = setup;
        home = Files.createTempDirectory("berth-benchmark");
        guard = new Guard(home);
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        command = contender
                .prepare(home, port, setup)
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("console.log").toFile());
        tls = setup == Contender.Setup.TLS
                ? KeyStores.trusting(home.resolve(Contender.KEY_STORE), Contender.PASSWORD)
                : null;
    }

    URI uri(String path) {
        return URI.create((tls == null ? "http" : "https") + "://127.0.0.1:" + port + path);
    }

    HttpClient client(HttpClient.Version version) {
        HttpClient.Builder builder = HttpClient.newBuilder().version(version);
        return clients.computeIfAbsent(version, first -> (tls == null ? builder : builder.sslContext(tls)).build());
    }

    /** Runs one of Berth's commands on this home, and returns the time that it took. */
    double command(String... words) throws IOException, InterruptedException {
        ProcessBuilder tool = new ProcessBuilder(
                        ArrayUtils.insert(0, words, command.command().get(0)))
                .directory(home.toFile())
                .redirectErrorStream(true);
        tool.environment().put("JAVA_HOME", System.getProperty("java.home"));
        long began = System.nanoTime();
        Process running = tool.start();
        String output = new String(running.getInputStream().readAllBytes(), UTF_8);
        assertThat(running.waitFor()).as(output).isZero();
        return secondsSince(began);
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
        guard.watch(process);
        for (String app : apps) {
            awaitVersion(app, BenchmarkApps.FIRST_VERSION);
        }
        return secondsSince(began);
    }

    /** Drops a copy of the WAR that differs in one file, and returns the time until that version answers. */
    double deploy(String app, Path war, String version) throws IOException, InterruptedException {
        Path staged = BenchmarkApps.withVersion(war, version, home.resolve(app + ".war"));
        return contender.hasManager() && setup == Contender.Setup.MANAGER
                ? deployByManager(app, staged, version)
                : deployByRename(app, staged, version);
    }

    private double deployByManager(String app, Path staged, String version) throws IOException, InterruptedException {
        byte[] war = Files.readAllBytes(staged);
        Files.delete(staged);
        String login = Base64.getEncoder().encodeToString(("benchmark:" + Contender.PASSWORD).getBytes(UTF_8));
        long began = System.nanoTime();
        try (Connection connection = new Connection(port)) {
            String path = "/manager/text/deploy?update=true&path=/" + app;
            assertThat(connection
                            .send("PUT", path, "Authorization: Basic " + login + "\r\n", war)
                            .getContent())
                    .startsWith("OK");
        }
        awaitVersion(app, version);
        return secondsSince(began);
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
        try (Connection connection =
                new Connection(tls == null ? SocketFactory.getDefault() : tls.getSocketFactory(), port)) {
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

    /** Asks the process to end, and returns the time that it took. */
    double shutDown() throws InterruptedException {
        long began = System.nanoTime();
        process.destroy();
        process.waitFor();
        return secondsSince(began);
    }

    static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }

    @Override
    public void close() throws IOException {
        guard.close();
    }

    void awaitVersion(String app, String version) throws IOException, InterruptedException {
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
            Thread.sleep(2);
        }
    }
}
