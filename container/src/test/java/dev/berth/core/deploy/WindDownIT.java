package dev.berth.core.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Gate;
import dev.berth.e2e.Load;
import dev.berth.e2e.TestApp;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What requests see while an app stops first. No test could outlast the drain time, so none waits for its end. */
class WindDownIT {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        berth = new Berth(home)
                .settings("drain-time=30m", "websocket-drain-time=30m", "idle-time=30m")
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    private static TestApp claiming(String version) {
        return TestApp.version(version).onStart("Files.writeString(Path.of(\"claimed\"), \"\");");
    }

    private static HttpRequest request(String path) {
        return HttpRequest.newBuilder(URI.create(berth.url(path))).build();
    }

    @Test
    void nobodyWaitsBehindASlowRequest() throws Exception {
        Gate gate = new Gate(berth);
        berth.drop("slow", claiming("v1").servlet("Report", "/report", gate.code() + "out.print(\"done\");"));
        berth.awaitText("/slow/version", "v1");
        var report = CLIENT.sendAsync(request("/slow/report"), BodyHandlers.ofString());
        gate.awaitReached();

        try (Load load = new Load(berth, "/slow/version", 2)) {
            berth.drop("slow", claiming("v2"));
            berth.awaitLog("slow#1 keeps serving while it waits for 1 slow request: GET /slow/report");
            load.awaitMore();
            assertThat(berth.text("/slow/version")).isEqualTo("v1");
            gate.open();
            berth.awaitText("/slow/version", "v2");
        }

        assertThat(report.join().body()).isEqualTo("done");
    }

    @Test
    void slowRequestsThatLeaveNoGapDoNotPutTheRedeployOff() throws Exception {
        String poll = "Thread.sleep(500 + new Random().nextInt(300));";
        berth.drop("polls", claiming("v1").servlet("Poll", "/poll", poll)).awaitText("/polls/version", "v1");

        try (Load load = new Load(berth, "/polls/poll", 8)) {
            berth.drop("polls", claiming("v2").servlet("Poll", "/poll", poll)).awaitText("/polls/version", "v2");
            load.awaitMore();
        }
    }

    @Test
    void eventStreamsEndCleanlyAndAreNotWaitedFor() throws Exception {
        String begin = "response.setContentType(\"text/event-stream\"); out.print(\"data: 1\\n\"); out.flush();";
        TestApp app = claiming("v1")
                .servlet("Async", "/async", begin + "request.startAsync().setTimeout(0);")
                .servlet("Blocking", "/blocking", begin + "Thread.sleep(Long.MAX_VALUE);");
        berth.drop("events", app).awaitText("/events/version", "v1");
        HttpResponse<Stream<String>> async = CLIENT.send(request("/events/async"), BodyHandlers.ofLines());
        HttpResponse<Stream<String>> blocking = CLIENT.send(request("/events/blocking"), BodyHandlers.ofLines());

        berth.drop("events", claiming("v2")).awaitText("/events/version", "v2");

        assertThat(async.body()).containsExactly("data: 1");
        assertThat(blocking.body()).containsExactly("data: 1");
    }

    @Test
    void aWebSocketIsAskedToReconnect() throws Exception {
        TestApp app = claiming("v1").source("""
                package app;
                @jakarta.websocket.server.ServerEndpoint("/chat")
                public class Chat {}""");
        berth.drop("chat", app).awaitText("/chat/version", "v1");
        CompletableFuture<Integer> closed = new CompletableFuture<>();
        WebSocket.Listener listener = new WebSocket.Listener() {
            @Override
            public CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
                closed.complete(status);
                return null;
            }
        };
        CLIENT.newWebSocketBuilder()
                .buildAsync(URI.create(berth.url("/chat/chat").replace("http", "ws")), listener)
                .join();

        berth.drop("chat", claiming("v2")).awaitText("/chat/version", "v2");

        assertThat(closed.join()).as("going away").isEqualTo(1001);
    }

    @Test
    void aRequestThatOutlastsTheDrainTimeIsCutOff(@TempDir Path home) throws Exception {
        try (Berth own = new Berth(home).settings("drain-time=1s")) {
            Gate gate = new Gate(own);
            own.drop("shop", claiming("v1").servlet("Stuck", "/stuck", gate.code()))
                    .start();
            var stuck = CompletableFuture.supplyAsync(() -> own.get("/shop/stuck"));
            gate.awaitReached();

            own.drop("shop", claiming("v2")).awaitText("/shop/version", "v2");

            own.awaitLog("shop#1 cuts off 1 request");
            assertThat(stuck.join().statusCode()).isGreaterThanOrEqualTo(500);
        }
    }

    @Test
    void aFaultThatShowsWithoutRunningTheAppDoesNotStopTheServingGeneration() throws Exception {
        berth.drop("checked", claiming("v1")).awaitText("/checked/version", "v1");

        berth.drop("checked", claiming("v2").webXml("<listener><listener-class>Missing</listener-class></listener>"));
        berth.awaitLog("checked#2 refused; checked#1 keeps serving.");

        berth.drop("checked", claiming("v3").webXml("""
                <session-config><session-timeout>5</session-timeout></session-config>
                <request-character-encoding>UTF-8</request-character-encoding>
                <response-character-encoding>UTF-8</response-character-encoding>
                <security-role><role-name>admin</role-name></security-role>"""));
        berth.awaitText("/checked/version", "v3");
    }

    @Test
    void quickRequestsGoOnBesideOneSlowRequestAfterAnotherWithTheSameUrl() throws Exception {
        Gate first = new Gate(berth);
        Gate second = new Gate(berth);
        String rpc = "if (\"1\".equals(request.getHeader(\"Slow\"))) {" + first.code() + "}"
                + "if (\"2\".equals(request.getHeader(\"Slow\"))) {" + second.code() + "}";
        berth.drop("rpc", claiming("v1").servlet("Rpc", "/rpc", rpc)).awaitText("/rpc/version", "v1");
        HttpRequest.Builder slow = HttpRequest.newBuilder(URI.create(berth.url("/rpc/rpc")));
        var one = CLIENT.sendAsync(slow.setHeader("Slow", "1").build(), BodyHandlers.discarding());
        first.awaitReached();

        try (Load load = new Load(berth, "/rpc/rpc", 2)) {
            berth.drop("rpc", claiming("v2").servlet("Rpc", "/rpc", ""));
            berth.awaitLog("rpc#1 keeps serving while it waits");
            var two = CLIENT.sendAsync(slow.setHeader("Slow", "2").build(), BodyHandlers.discarding());
            second.awaitReached();
            first.open();
            berth.await(
                    () -> assertThat(berth.log().split("rpc#1 keeps serving")).hasSize(3));
            load.awaitMore();
            second.open();
            berth.awaitText("/rpc/version", "v2");
            assertThat(List.of(one.join(), two.join())).allMatch(each -> each.statusCode() == 200);
        }
    }
}
