package dev.berth.feature.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Prerequisites;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Finds and runs the servers that these tests need from the system. */
final class Programs {
    private static final AtomicInteger NEXT_PORT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(20_000, 32_000));

    private Programs() {}

    /** Skips the test where the program is missing, unless BERTH_TESTS_NEED_ALL is set. */
    static Path find(String name, List<Path> likelyFolders) {
        Stream<Path> path = Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(Path::of);
        Optional<Path> found = Stream.concat(likelyFolders.stream(), path)
                .map(folder -> folder.resolve(name))
                .filter(Files::isExecutable)
                .findFirst();
        Prerequisites.require(
                found.isPresent(),
                name + " is not installed; on Debian, run: apt-get install nginx postgresql pgbouncer");
        return found.orElseThrow();
    }

    static void run(Path folder, List<String> command) throws IOException, InterruptedException {
        Path log = folder.resolve("command.log");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        boolean ended = process.waitFor(2 * Berth.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        process.destroyForcibly();
        assertThat(ended && process.exitValue() == 0)
                .as("%s succeeded: %s", command, Files.readString(log))
                .isTrue();
    }

    /** A port below those that the system hands out, so that nothing takes it while its server is down. */
    static int freePort() throws IOException {
        for (int attempt = 1; ; attempt++) {
            int port = NEXT_PORT.getAndIncrement();
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException taken) {
                if (attempt == 100) {
                    throw taken;
                }
            }
        }
    }
}
