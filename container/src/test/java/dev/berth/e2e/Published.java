package dev.berth.e2e;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Published artifacts for test apps. Maven fetches them, so that they stay off the test's own class path. */
public final class Published {
    private Published() {}

    /** The files of each group:artifact:version[:type], with their dependencies. */
    public static synchronized List<Path> jars(String... coordinates) throws IOException, InterruptedException {
        String key = coordinates[0].replace(':', '_') + "-"
                + Integer.toHexString(List.of(coordinates).hashCode());
        Path folder = Path.of("target/published", key).toAbsolutePath();
        if (!Files.exists(folder.resolve("done"))) {
            fetch(Files.createDirectories(folder), coordinates);
            Files.createFile(folder.resolve("done"));
        }
        try (Stream<Path> files = Files.list(folder.resolve("jars"))) {
            return files.sorted().toList();
        }
    }

    private static void fetch(Path folder, String[] coordinates) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("pom.xml"), """
                <project><modelVersion>4.0.0</modelVersion>
                <groupId>test</groupId><artifactId>jars</artifactId><version>1</version>
                <dependencies>%s</dependencies></project>
                """.formatted(
                        Stream.of(coordinates).map(Published::dependency).collect(joining())));
        String mavenHome = System.getProperty("maven.home");
        Path log = folder.resolve("maven.log");
        Process maven = new ProcessBuilder(
                        mavenHome == null ? "mvn" : mavenHome + "/bin/mvn",
                        "-B",
                        "-q",
                        "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies",
                        "-DincludeScope=runtime",
                        "-DoutputDirectory=jars")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        if (!maven.waitFor(10, TimeUnit.MINUTES) || maven.exitValue() != 0) {
            maven.destroyForcibly();
            throw new IOException("Maven could not fetch " + List.of(coordinates) + ":\n" + Files.readString(log));
        }
    }

    private static String dependency(String coordinates) {
        String[] parts = (coordinates + ":jar").split(":", -1);
        return "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version><type>%s</type></dependency>"
                .formatted(parts[0], parts[1], parts[2], parts[3]);
    }
}
