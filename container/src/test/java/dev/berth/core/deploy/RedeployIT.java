package dev.berth.core.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Gate;
import dev.berth.e2e.Load;
import dev.berth.e2e.TestApp;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.eclipse.jetty.http.HttpTester;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drop, redeploy, refusal, removal and unloading. No time limit ends while a test holds something back. */
class RedeployIT {
    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        berth = new Berth(folder.resolve("my home"))
                .settings("hold-time=10m", "drain-time=10m", "stop-time=10m", "idle-time=10m", "undeploy-time=200ms")
                .drop("ROOT", new TestApp().servlet("All", "/*", "out.print(\"root\");"))
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    private static CompletableFuture<String> later(String path) {
        return supplyAsync(() -> berth.text(path), job -> new Thread(job).start());
    }

    private static String request(String path) {
        return "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
    }

    @Test
    void redeploysUnderLoadLoseNoRequestAndTheJvmUnloadsEachOldVersion() throws Exception {
        berth.drop(
                "shop",
                TestApp.version("v1")
                        .source(
                                "package shop; @WebListener public class Witness implements ServletContextListener {}"));
        berth.awaitText("/shop/version", "v1");
        try (Load load = new Load(berth, "/shop/version", 4)) {
            for (int n = 2; n <= 6; n++) {
                berth.drop(
                        "shop",
                        TestApp.version("v" + n)
                                .source(
                                        "package shop; @WebListener public class Witness implements ServletContextListener {}"));
                berth.awaitText("/shop/version", "v" + n);
                load.awaitMore();
            }
            berth.await(() -> assertThat(berth.unloaded("shop.Witness")).isEqualTo(5));
        }
        berth.awaitLog("shop#6 serving /shop, started in", "shop#1 unloaded", "shop#5 unloaded");
    }

    @Test
    void slowAndAsyncRequestsFinishOnTheGenerationThatTheyBeganOn() throws Exception {
        Gate slow = new Gate(berth);
        Gate async = new Gate(berth);
        berth.drop(
                "slow",
                TestApp.version("v1")
                        .servlet("Slow", "/slow", slow.code() + "out.print(\"slow v1\");")
                        .servlet("Async", "/async", """
                        AsyncContext async = request.startAsync();
                        async.setTimeout(0);
                        new Thread(new FutureTask<>(() -> { %s async.dispatch("/version"); return 0; })).start();
                        """.formatted(async.code())));
        berth.awaitText("/slow/version", "v1");
        var slowAnswer = later("/slow/slow");
        var asyncAnswer = later("/slow/async");
        slow.awaitReached();
        async.awaitReached();

        berth.drop("slow", TestApp.version("v2"));
        berth.await(() -> assertThat(berth.log()).containsPattern("slow#1 is draining [23] requests"));
        assertThat(berth.text("/slow/version")).isEqualTo("v2");
        slow.open();
        assertThat(slowAnswer.get()).isEqualTo("slow v1");
        async.open();
        assertThat(asyncAnswer.get()).isEqualTo("v1");
        berth.awaitLog("slow#1 unloaded");
    }

    @Test
    void anIdleKeepAliveConnectionDoesNotHoldTheOldLoader() throws Exception {
        berth.drop("idle", TestApp.version("v1")).awaitText("/idle/version", "v1");
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), berth.port())) {
            byte[] request = request("/idle/version").getBytes(UTF_8);
            HttpTester.Input input = HttpTester.from(socket.getInputStream());
            socket.getOutputStream().write(request);
            assertThat(HttpTester.parseResponse(input).getContent()).isEqualTo("v1");

            berth.drop("idle", TestApp.version("v2")).awaitLog("idle#1 unloaded");

            socket.getOutputStream().write(request);
            assertThat(HttpTester.parseResponse(input).getContent()).isEqualTo("v2");
        }
    }

    @Test
    void aVersionThatFailsIsRefusedWithItsCauseAndTheOldOneKeepsServing() throws Exception {
        berth.drop("bad", TestApp.version("v1")).awaitText("/bad/version", "v1");
        try (Load load = new Load(berth, "/bad/version", 2)) {
            berth.drop("bad", TestApp.version("v2").onStart("throw new IllegalStateException(\"no\\nINFO forged\");"));
            berth.awaitLog("bad#2 refused; bad#1 keeps serving.", "stop-first=true", "bad#2 unloaded");
            assertThat(berth.text("/bad/version")).isEqualTo("v1");
            assertThat(berth.log()).contains("IllegalStateException").doesNotContain("\nINFO forged");
            berth.drop("bad", TestApp.version("v3")).awaitText("/bad/version", "v3");
            load.awaitMore();
        }
    }

    @Test
    void requestsWaitForAFirstGenerationWhileOtherAppsDeploy() throws Exception {
        Gate gate = new Gate(berth);
        berth.drop("first", TestApp.version("v1").onStart(gate.code()));
        gate.awaitReached();
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), berth.port())) {
            HttpTester.Input input = HttpTester.from(socket.getInputStream());
            // One small write is read as a whole, so the first answer proves that Berth has the second request too.
            socket.getOutputStream().write((request("/") + request("/first/version")).getBytes(UTF_8));
            assertThat(HttpTester.parseResponse(input).getContent()).isEqualTo("root");
            var held = new FutureTask<>(() -> HttpTester.parseResponse(input).getContent());
            new Thread(held).start();

            berth.drop("other", TestApp.version("other")).awaitText("/other/version", "other");
            assertThat(held).isNotDone();
            gate.open();
            assertThat(held.get()).isEqualTo("v1");
        }
    }

    @Test
    void aStopThatHangsDelaysNoRedeploy() throws Exception {
        Gate gate = new Gate(berth);
        berth.drop("cling", TestApp.version("v1").onStop(gate.code())).awaitText("/cling/version", "v1");
        berth.drop("cling", TestApp.version("v2"));
        gate.awaitReached();

        berth.drop("cling", TestApp.version("v3")).awaitText("/cling/version", "v3");
        berth.awaitLog("cling#2 unloaded");
        assertThat(berth.log()).doesNotContain("cling#1 unloaded");
        gate.open();
        berth.awaitLog("cling#1 unloaded");
    }

    @Test
    void anAppThatNeverStartedAnswers503AndNotAsRoot() throws Exception {
        berth.drop("never", TestApp.version("v1").onStart("throw new IllegalStateException();"));
        berth.awaitLog("never#1 refused");
        assertThat(berth.get("/never/version").statusCode()).isEqualTo(503);
        assertThat(berth.text("/nevermore/version")).isEqualTo("root");
    }

    @Test
    void aRemovedAppIsGoneAndUnloadsAndMayReturn() throws Exception {
        berth.drop("gone", TestApp.version("v1")).awaitText("/gone/version", "v1");
        Files.delete(berth.home.resolve("deploy/gone.war"));
        berth.awaitLog("gone undeployed", "gone#1 unloaded");
        assertThat(berth.text("/gone/version")).isEqualTo("root");
        berth.drop("gone", TestApp.version("v1")).awaitLog("gone#2 serving");
    }

    @Test
    void theLongestPathWins() throws Exception {
        berth.drop("a", TestApp.version("a").servlet("Rest", "/", "out.print(\"rest of a\");"));
        berth.drop("a#b", TestApp.version("a#b")).drop("Café 1.0", TestApp.version("cafe"));
        berth.awaitText("/a/b/version", "a#b");
        berth.awaitText("/a/bc/version", "rest of a");
        berth.awaitText("/Caf%C3%A9%201.0/version", "cafe");
        assertThat(berth.text("/a;x=1/b/version")).isEqualTo("a#b");
    }

    @Test
    void touchingAWarReloadsIt() throws Exception {
        berth.drop("touched", TestApp.version("v1")).awaitLog("touched#1 serving");
        Files.setLastModifiedTime(berth.home.resolve("deploy/touched.war"), FileTime.fromMillis(1_000_000_000_000L));
        berth.awaitLog("touched#2 serving");
    }

    @Test
    void changedSettingsRedeployTheAppAndBadOnesLeaveItServing() throws Exception {
        berth.drop(
                "tuned",
                new TestApp().servlet("Colour", "/", "out.print(getServletContext().getInitParameter(\"colour\"));"));
        berth.awaitText("/tuned/", "null");
        berth.appSettings("tuned", "param.colour=red").awaitText("/tuned/", "red");
        berth.appSettings("tuned", "param.colour=blue", "stop-frist=true");
        berth.awaitLog("tuned#2 keeps serving. stop-frist in", "Did you mean stop-first?");
        assertThat(berth.text("/tuned/")).isEqualTo("red");
    }

    @Test
    void theHealthPathMustAnswerBeforeTheSwitch() throws Exception {
        berth.appSettings("fit", "health-path=/health", "health-time=5s");
        berth.drop("fit", TestApp.version("v1").servlet("Health", "/health", ""));
        berth.awaitText("/fit/version", "v1");

        berth.drop("fit", TestApp.version("v2").servlet("Health", "/health", "response.setStatus(500);"));
        berth.await(() -> assertThat(berth.log())
                .containsPattern("fit#\\d refused; fit#\\d keeps serving. Its health path /fit/health answered 500"));
        assertThat(berth.text("/fit/version")).isEqualTo("v1");

        berth.drop("fit", TestApp.version("v3").servlet("Health", "/health", """
                Object warm = getServletContext().getAttribute("warm");
                getServletContext().setAttribute("warm", true);
                response.setStatus(warm == null ? 503 : 204);"""));
        berth.awaitText("/fit/version", "v3");
    }
}
