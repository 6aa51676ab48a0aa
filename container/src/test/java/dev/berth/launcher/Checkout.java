package dev.berth.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A checkout with the real launcher. Small scripts stand in for Maven and the JDK. */
final class Checkout {
    static final String JAR = "container/target/berth.jar";
    static final String SOURCE = "container/src/main/Main.java";
    private static final String TIER = "-XX:Tier";

    final Path root;
    final Map<String, String> environment = new HashMap<>();
    private final Path outside;

    /** A launch that has ended. The stand-in for java prints its process id and then its arguments. */
    record Launch(int exit, long pid, List<String> out, String err) {
        /** Without those for the JIT compilers. */
        List<String> arguments() {
            assertThat(exit).as(err).isZero();
            return out.stream().skip(1).filter(each -> !each.startsWith(TIER)).toList();
        }

        List<String> compilerFlags() {
            return out.stream().filter(each -> each.startsWith(TIER)).toList();
        }
    }

    Checkout(Path temp, String name) throws IOException {
        outside = temp.toRealPath();
        root = outside.resolve(name);
        script(root.resolve("berth"), Files.readString(Path.of("../berth")));
        for (String source : List.of("pom.xml", "container/pom.xml", SOURCE)) {
            write(root.resolve(source), "");
        }
        script(outside.resolve("bin/mvn"), """
                #!/bin/sh
                echo build >>../events
                echo Maven talks
                home=sample-webapps/target/home
                mkdir -p container/target $home/deploy/hello $home/deploy/ROOT $home/lib
                mkdir -p sample-webapps/hello/target && touch sample-webapps/hello/target/hello.war
                echo sample | tee $home/deploy/hello/index.html $home/deploy/ROOT/index.html >$home/lib/counter.jar
                cat container/src/main/Main.java >container/target/berth.jar
                ! grep -q broken container/src/main/Main.java
                """);
        environment.put("PATH", outside.resolve("bin") + ":" + System.getenv("PATH"));
        environment.put("JAVA_HOME", jdk("17").toString());
    }

    /** Installs a JDK, always in the same place, as an upgrade does. */
    Path jdk(String version) throws IOException {
        Path jdk = outside.resolve("my jdk");
        write(jdk.resolve("release"), "JAVA_VERSION=" + version);
        script(jdk.resolve("bin/java"), """
                #!/bin/sh
                case $1 in -XX:ArchiveClassesAtExit=*)
                    echo rehearsal >>'%s/events'
                    echo The JVM talks
                    echo classes >"${1#*=}"
                    exit %d
                esac
                printf '%%s\\n' $$ "$@"
                """.formatted(outside, version.equals("without archives") ? 1 : 0));
        return jdk;
    }

    /** The builds and rehearsals so far. */
    List<String> events() throws IOException {
        return Files.readAllLines(outside.resolve("events"));
    }

    /** Changes the source, some time after the last build. */
    void edit(String source) throws IOException {
        Files.setLastModifiedTime(root.resolve(JAR), FileTime.from(Instant.now().minusSeconds(3600)));
        write(root.resolve(SOURCE), source);
    }

    Launch run(String... arguments) throws IOException, InterruptedException {
        return run(root, Path.of("./berth"), arguments);
    }

    Launch run(Path folder, Path launcher, String... arguments) throws IOException, InterruptedException {
        Path out = Files.createTempFile(outside, "out", "");
        Path err = Files.createTempFile(outside, "err", "");
        Process process = command(folder, launcher, arguments)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            assertThat(process.waitFor(Berth.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .isTrue();
            return new Launch(process.exitValue(), process.pid(), Files.readAllLines(out), Files.readString(err));
        } finally {
            process.destroyForcibly();
        }
    }

    ProcessBuilder command(Path folder, Path launcher, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(launcher.toString()), Stream.of(arguments))
                .toList());
        builder.environment().keySet().removeAll(List.of("JAVA_OPTS", "JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS"));
        builder.environment().putAll(environment);
        return builder.directory(folder.toFile());
    }

    static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private static void script(Path file, String text) throws IOException {
        Files.setPosixFilePermissions(write(file, text), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
}
