package dev.berth.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import dev.berth.junit.internal.BerthProcess;
import dev.berth.junit.internal.Guard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DownloadIT {
    @Test
    void runsReadOnlyThroughALinkWithItsClassesFromAnArchive(@TempDir Path temp) throws Exception {
        String name = "berth-" + System.getProperty("berth.version");
        Path unpacked = temp.resolve(name);
        run("tar", "-xzf", "target/" + name + ".tar.gz", "-C", temp.toString());
        run("chmod", "-R", "a-w", unpacked.toString());
        List<Path> files = filesOf(unpacked);
        assertThat(files).contains(unpacked.resolve("conf/berth.properties"), unpacked.resolve("docs/operating.md"));
        Path link = Files.createSymbolicLink(temp.resolve("berth"), unpacked.resolve("berth"));
        Berth home = new Berth(temp.resolve("home")).drop("shop", TestApp.version("v1"));

        ProcessBuilder builder = new ProcessBuilder(link.toString(), "--port", "0", "--admin-port", "0");
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME", System.getProperty("java.home"),
                        "JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xlog:class+load:file=classes.log",
                        "XDG_CACHE_HOME", temp.resolve("cache").toString()));
        Process berth = builder.directory(home.home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(home.home.resolve("console.log").toFile())
                .start();
        try (Guard guard = new Guard(null)) {
            guard.watch(berth);
            home.awaitLog("shop#1 serving /shop", "INFO ready");
            assertThat(home.log()).doesNotContain("Maven");
            assertThat(BerthProcess.read(home.home.resolve("classes.log")).lines())
                    .anyMatch(line -> line.contains(" org.eclipse.jetty.server.Server source: shared objects file"));
            assertThat(filesOf(unpacked)).isEqualTo(files);
        } finally {
            berth.waitFor();
            run("chmod", "-R", "u+w", unpacked.toString());
        }
    }

    private static List<Path> filesOf(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.sorted().toList();
        }
    }

    private static void run(String... command) throws Exception {
        assertThat(new ProcessBuilder(command).start().waitFor()).as(command[0]).isZero();
    }
}
