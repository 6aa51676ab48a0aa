package dev.berth.core.deploy;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Gate;
import dev.berth.e2e.TestApp;
import dev.berth.junit.internal.BerthProcess;
import dev.berth.junit.internal.BerthProcess.Result;
import dev.berth.junit.internal.Guard;
import io.restassured.RestAssured;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starting and ending the process. */
class ProcessIT {
    @TempDir
    Path home;

    @Test
    void sigtermDrainsThenStopsTheAppBeforeItsOwnShutdownHook() throws Exception {
        try (Berth berth = new Berth(home)) {
            Gate gate = new Gate(berth);
            berth.drop(
                    "shop",
                    new TestApp()
                            .servlet(
                                    "Slow",
                                    "/slow",
                                    gate.code() + "System.out.println(\"request ends\"); out.print(\"done\");")
                            .onStart(
                                    "Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(\"hook runs\")));")
                            .onStop("System.out.println(\"app stops\");"));
            berth.start();
            var answer = supplyAsync(() -> berth.text("/shop/slow"), job -> new Thread(job).start());
            gate.awaitReached();

            berth.terminate();
            berth.awaitLog("Berth is stopping");
            gate.open();
            assertThat(answer.get()).isEqualTo("done");
            berth.stop();
            assertThat(berth.log()).containsSubsequence("request ends", "app stops", "hook runs");
        }
    }

    @Test
    void aStartThatHangsDoesNotHoldUpTheShutdown() throws Exception {
        try (Berth berth = new Berth(home)) {
            Gate gate = new Gate(berth);
            berth.appSettings("shop", "start-time=1h").drop("shop", new TestApp().onStart(gate.code()));
            berth.launch();
            gate.awaitReached();
            berth.stop();
            assertThat(berth.log()).contains("shop#1 refused. Berth is stopping.", "Berth has stopped");
        }
    }

    @Test
    void aBadSettingASecondBerthOrAPortInUseGetsOneLine(@TempDir Path otherHome) throws Exception {
        try (Berth berth = new Berth(home).start()) {
            Berth other = new Berth(otherHome);
            assertOneLine(berth.cli("serve", "--port", "0", "--admin-port", "0"), "nother Berth");
            assertOneLine(other.cli("serve", "--port", "" + berth.port(), "--admin-port", "0"), "" + berth.port());
            assertOneLine(other.cli("serve", "--port", "0", "--admin-port", "" + berth.port()), "" + berth.port());
            assertOneLine(other.settings("drain-tme=5s").cli("serve"), "Did you mean drain-time?");
            assertOneLine(other.settings("drain-time=5").cli("serve"), "must be a time with its unit");
        }
    }

    @Test
    void theJarAloneInAnEmptyFolderServesWhatIsDroppedThere() throws Exception {
        Path folder = Files.createDirectory(home.resolve("an empty folder"));
        Path jar = Files.copy(Berth.JAR, folder.resolve("berth.jar"));
        var ports = Map.of("BERTH_PORT", "0", "BERTH_ADMIN_PORT", "0");
        var launcher = new BerthProcess.Launcher(jar, folder, List.of(), ports, Berth.PATIENCE);
        try (BerthProcess process = launcher.start(List.of(), home.resolve("console.log"), new Guard(null))) {
            Berth observer = new Berth(home);
            observer.awaitLog("INFO ready");
            Files.write(
                    folder.resolve("deploy/shop.war"),
                    TestApp.version("v1").file("index.jsp", "${1 + 1}").zip());
            observer.awaitLog("shop#1 serving");
            assertThat(RestAssured.get("http://127.0.0.1:" + process.port() + "/shop/")
                            .asString())
                    .isEqualTo("2");
        }
    }

    private static void assertOneLine(Result result, String part) {
        assertThat(result.all()).contains(part).hasLineCount(1);
        assertThat(result.exit()).isNotZero();
    }
}
