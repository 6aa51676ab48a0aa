package dev.berth.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.junit.internal.Guard;
import dev.berth.launcher.Checkout.Launch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class LauncherIT {
    private static final String ARCHIVE = "-XX:SharedArchiveFile=";

    @TempDir
    Path temp;

    private Checkout checkout;

    @BeforeEach
    void cloneTheProject() throws IOException {
        checkout = new Checkout(temp, "my checkout");
    }

    @Test
    void buildsOnlyWhenTheSourceIsNewerAndKeepsStandardOutputClean() throws Exception {
        assertThat(checkout.run("status", "--json").arguments()).containsExactly("-jar", jar(), "status", "--json");
        checkout.run("status");
        assertThat(checkout.events()).containsExactly("build");

        checkout.edit("version 2");
        checkout.run("status");
        checkout.run("status");
        assertThat(checkout.events()).containsExactly("build", "build");
    }

    @Test
    void whatAFailedBuildLeftIsNeverRun() throws Exception {
        checkout.run("status");
        checkout.edit("broken");
        for (int attempt = 0; attempt < 2; attempt++) {
            Launch launch = checkout.run("status");
            assertThat(launch.exit()).isEqualTo(1);
            assertThat(launch.out()).isEmpty();
            assertThat(launch.err()).contains("Maven talks", "the build failed");
        }
    }

    @Test
    void aBuildDoesNotWriteIntoTheJarThatARunningBerthHasOpen() throws Exception {
        Checkout.write(checkout.root.resolve(Checkout.SOURCE), "version 1");
        checkout.run("status");
        try (InputStream open = Files.newInputStream(Path.of(jar()))) {
            checkout.edit("version 2");
            checkout.run("status");
            assertThat(open).hasContent("version 1");
        }
        assertThat(Path.of(jar())).hasContent("version 2");
    }

    @Test
    void becomesJavaFromAnyFolderAndThroughALink() throws Exception {
        Path link = Files.createSymbolicLink(temp.resolve("link"), Path.of("my checkout/berth"));
        checkout.environment.put("JAVA_OPTS", " -Xmx1g  * ");
        Launch launch = checkout.run(temp, link, "deploy", "my app.war", "");
        assertThat(launch.arguments()).containsExactly("-Xmx1g", "*", "-jar", jar(), "deploy", "my app.war", "");
        assertThat(launch.out().get(0)).isEqualTo(Long.toString(launch.pid()));
    }

    @Test
    void onlyAServerGetsTheOptimisingCompilerAndTheUsersOwnFlagsWin() throws Exception {
        assertThat(checkout.run().compilerFlags()).contains("-XX:Tier4InvocationThreshold=50000");
        assertThat(checkout.run("status").compilerFlags()).containsExactly("-XX:TieredStopAtLevel=1");

        checkout.environment.put("JAVA_OPTS", "-XX:TieredStopAtLevel=4");
        assertThat(checkout.run().compilerFlags()).containsExactly("-XX:TieredStopAtLevel=4");
        assertThat(checkout.run("dev").compilerFlags()).containsExactly("-XX:TieredStopAtLevel=4");
    }

    @Test
    void underPosixJavaCanSpellAccentsAndKeepsItsLocale() throws Exception {
        Path java = checkout.jdk("17").resolve("bin/java");
        Files.writeString(java, "#!/bin/sh\nexec '" + Berth.JAVA + "' -XshowSettings:properties -version\n");
        checkout.environment.putAll(Map.of("LC_ALL", "POSIX", "LC_TIME", "xx_YY.UTF-8"));

        assertThat(checkout.run("status").err()).contains("sun.jnu.encoding = UTF-8", "user.country = US");
    }

    @Test
    void aWrongJavaHomeGetsOneLine() throws Exception {
        checkout.environment.put("JAVA_HOME", temp.toString());
        Launch launch = checkout.run();
        assertThat(launch.exit()).isEqualTo(1);
        assertThat(launch.err()).hasLineCount(1).contains("JAVA_HOME is " + temp);
    }

    @Test
    void placesTheSamplesOnceAndNeverOverTheUsersApps() throws Exception {
        Checkout.write(checkout.root.resolve("deploy/ROOT.war"), "mine");
        checkout.run("--port", "9000");
        assertThat(checkout.root.resolve("deploy/hello/index.html")).hasContent("sample");
        assertThat(checkout.root.resolve("lib/counter.jar")).hasContent("sample");
        assertThat(checkout.root.resolve("deploy/ROOT")).doesNotExist();

        PathUtils.deleteDirectory(checkout.root.resolve("deploy/hello"));
        checkout.run();
        assertThat(checkout.root.resolve("deploy/hello")).doesNotExist();
    }

    @Test
    void placesNoSamplesUnlessItServesTheCheckout() throws Exception {
        checkout.run("serve", "--home", ".").arguments();
        checkout.run("--home=.").arguments();
        checkout.run("--version").arguments();
        checkout.run("status").arguments();
        checkout.run(temp, checkout.root.resolve("berth")).arguments();
        assertThat(checkout.root.resolve("deploy")).doesNotExist();
        assertThat(temp.resolve("deploy")).doesNotExist();
    }

    @Test
    void theArchiveFollowsTheJarAndTheJvm() throws Exception {
        assertThat(checkout.run().arguments().get(0)).startsWith(ARCHIVE);
        assertThat(checkout.run().err()).isEmpty();
        assertThat(checkout.events()).containsExactly("build", "rehearsal");

        checkout.jdk("25");
        assertThat(checkout.run("status").arguments()).noneMatch(flag -> flag.startsWith(ARCHIVE));
        assertThat(checkout.run().arguments().get(0)).startsWith(ARCHIVE);
        assertThat(checkout.events()).containsExactly("build", "rehearsal", "rehearsal");

        Files.setLastModifiedTime(Path.of(jar()), FileTime.from(Instant.now().plusSeconds(60)));
        assertThat(checkout.run("status").arguments()).noneMatch(flag -> flag.startsWith(ARCHIVE));
        assertThat(checkout.run().arguments().get(0)).startsWith(ARCHIVE);
        assertThat(checkout.events()).containsExactly("build", "rehearsal", "rehearsal", "rehearsal");
    }

    @Test
    void goesWithoutAnArchiveThatCannotBeMadeOrWouldNotFit() throws Exception {
        checkout.environment.put("JAVA_OPTS", "-XX:+UseZGC");
        assertThat(checkout.run().arguments()).containsExactly("-XX:+UseZGC", "-jar", jar());

        checkout.environment.remove("JAVA_OPTS");
        checkout.jdk("without archives");
        assertThat(checkout.run().arguments()).containsExactly("-jar", jar());
        assertThat(checkout.run().arguments()).containsExactly("-jar", jar());
        assertThat(checkout.events()).containsExactly("build", "rehearsal");
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "needs flock")
    void concurrentLaunchesShareOneBuildAndOneRehearsal() throws Exception {
        ExecutorService users = Executors.newFixedThreadPool(4);
        try {
            Callable<Launch> launch = checkout::run;
            for (Future<Launch> each : users.invokeAll(Collections.nCopies(4, launch))) {
                assertThat(each.get().arguments().get(0)).startsWith(ARCHIVE);
            }
        } finally {
            users.shutdown();
        }
        assertThat(checkout.events()).containsExactly("build", "rehearsal");
    }

    @Test
    void theRealJarServesTheSamplesWithItsClassesFromTheArchive() throws Exception {
        checkout = new Checkout(temp, "checkout"); // Java 17 archives no class from a path with a space.
        for (String built : List.of(Checkout.JAR, "sample-webapps/hello/target/hello.war")) {
            Files.createDirectories(checkout.root.resolve(built).getParent());
            Files.copy(Path.of("..", built), checkout.root.resolve(built));
        }
        PathUtils.copyDirectory(
                SamplesIT.SAMPLES, Files.createDirectories(checkout.root.resolve("sample-webapps/target/home")));
        checkout.environment.put("JAVA_HOME", System.getProperty("java.home"));
        checkout.environment.put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xlog:class+load:file=classes.log");
        Berth home = new Berth(checkout.root);
        Process berth = checkout.command(checkout.root, Path.of("./berth"), "--port", "0", "--admin-port", "0")
                .redirectErrorStream(true)
                .redirectOutput(checkout.root.resolve("console.log").toFile())
                .start();
        try (Guard guard = new Guard(null)) {
            guard.watch(berth);
            home.awaitLog("hello#1 serving /hello", "INFO ready");
            assertThat(home.log()).doesNotContain("[cds", "[aot", "VM warning");
            assertThat(Files.readAllLines(checkout.root.resolve("classes.log")))
                    .filteredOn(line -> line.contains(" org.eclipse.jetty.server.Server source"))
                    .singleElement()
                    .asString()
                    .contains("shared objects file");
        } finally {
            berth.waitFor();
        }
    }

    private String jar() {
        return checkout.root.resolve(Checkout.JAR).toString();
    }
}
