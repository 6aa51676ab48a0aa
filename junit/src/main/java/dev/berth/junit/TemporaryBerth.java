package dev.berth.junit;

import dev.berth.junit.internal.BerthProcess;
import dev.berth.junit.internal.BerthProcess.Launcher;
import dev.berth.junit.internal.Guard;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A running Berth in a temporary folder, which holds its jar, its home and its apps' temporary files. */
final class TemporaryBerth implements AutoCloseable {
    /** A system property that names a jar to run in place of the one that the extension brings. */
    private static final String JAR_PROPERTY = "berth.jar";

    private static final Duration LONGEST_LAUNCH = Duration.ofMinutes(2);

    final AdminApi api;
    final int port;
    private final Path folder;
    private final BerthProcess process;

    /** Puts something into the home before Berth starts. */
    interface Furnishing {
        void addTo(Path home, Launcher launcher) throws IOException, InterruptedException;
    }

    TemporaryBerth(List<String> jvmOptions, Map<String, String> environment, List<Furnishing> furnishings)
            throws IOException, InterruptedException {
        folder = Files.createTempDirectory("berth-junit-");
        Guard guard = new Guard(folder);
        try {
            Path home = Files.createDirectory(folder.resolve("home"));
            Files.createDirectory(home.resolve("deploy"));
            List<String> options =
                    new ArrayList<>(List.of("-Djava.io.tmpdir=" + Files.createDirectory(folder.resolve("tmp"))));
            options.addAll(jvmOptions);
            Launcher launcher = new Launcher(jar(), home, options, environment, LONGEST_LAUNCH);
            for (Furnishing furnishing : furnishings) {
                furnishing.addTo(home, launcher);
            }
            process = launcher.start(
                    List.of("serve", "--host", "127.0.0.1", "--port", "0", "--admin-port", "0"),
                    folder.resolve("berth.log"),
                    guard);
            port = process.port();
            api = new AdminApi(
                    process.adminPort(),
                    Files.readString(home.resolve("data/.admin/token")).strip(),
                    process::log);
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            guard.close();
            throw e;
        }
    }

    String log() {
        return process.log();
    }

    /** The file itself, or else the directory packed as a WAR. */
    Path asWar(Path source) throws IOException {
        if (!Files.exists(source)) {
            throw new IllegalArgumentException(
                    source.toAbsolutePath() + " does not exist."
                            + " Maven makes a WAR after its unit tests, so name the test ...IT and run it by Failsafe, with mvn verify.");
        }
        if (!Files.isDirectory(source)) {
            return source;
        }
        Path war = Files.createTempFile(folder, "", ".war");
        try (Stream<Path> files = Files.walk(source, FileVisitOption.FOLLOW_LINKS);
                var zip = new ZipOutputStream(Files.newOutputStream(war))) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            for (Path file : files.skip(1).toList()) {
                zip.putNextEntry(new ZipEntry(source.relativize(file) + (Files.isDirectory(file) ? "/" : "")));
                if (Files.isRegularFile(file)) {
                    Files.copy(file, zip);
                }
            }
        }
        return war;
    }

    @Override
    public void close() throws IOException {
        process.close();
    }

    private Path jar() throws IOException {
        String given = System.getProperty(JAR_PROPERTY);
        if (given != null) {
            return Path.of(given).toAbsolutePath();
        }
        try (InputStream in = TemporaryBerth.class.getResourceAsStream("berth.jar")) {
            if (in == null) {
                throw new IOException(
                        "berth-junit gets Berth's jar as it is packaged. Run mvn install in Berth's checkout.");
            }
            Path jar = folder.resolve("berth.jar");
            Files.copy(in, jar);
            return jar;
        }
    }
}
