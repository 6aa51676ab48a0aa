package dev.berth.core.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** WebSockets and streams, which never end by themselves, across a redeploy. */
@Timeout(300)
class LongLivedIT {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home).settings("drain-time=300ms").start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    private static TestApp chat(String version) {
        return TestApp.version(version).source("""
                        package app;
                        import jakarta.websocket.*;
                        @jakarta.websocket.server.ServerEndpoint("/annotated")
                        public class Echo {
                            @OnMessage public String echo(String text, Session session) {
                                return "%s " + text + " " + session.getMaxIdleTimeout();
                            }
                            @OnClose public void closed(CloseReason reason) {
                                System.out.println("told " + reason.getCloseCode().getCode() + " in "
                                        + Thread.currentThread().getContextClassLoader());
                            }
                        }""".formatted(version));
    }

    @Test
    void anOpenSocketIsClosedAsGoingAwayAndReconnectsToTheNewGeneration() throws Exception {
        berth.drop("chat", chat("one")).awaitText("/chat/version", "one");
        Client old = new Client("/chat/annotated");
        assertThat(old.ask("hello")).isEqualTo("one hello 0");

        berth.drop("chat", chat("two"));

        assertThat(old.next()).isEqualTo("closed 1001");
        assertThat(new Client("/chat/annotated").ask("again")).isEqualTo("two again 0");
        berth.awaitLog("told 1001 in chat#1", "chat#1 unloaded");
        assertThat(berth.log()).doesNotContain("CloseException");
    }

    @Test
    void anEndpointCanBeRegisteredInCode() throws Exception {
        berth.drop("coded", TestApp.version("1").source("""
                        package app;
                        import jakarta.websocket.*;
                        public class Greeter extends Endpoint {
                            public void onOpen(Session session, EndpointConfig config) {
                                session.getAsyncRemote().sendText("ahoy");
                            }
                        }""").onStart("""
                        ((jakarta.websocket.server.ServerContainer)
                                context.getAttribute("jakarta.websocket.server.ServerContainer")).addEndpoint(
                                jakarta.websocket.server.ServerEndpointConfig.Builder.create(Greeter.class, "/s").build());
                        """));
        berth.awaitText("/coded/version", "1");

        assertThat(new Client("/coded/s").next()).isEqualTo("ahoy");
    }

    @Test
    void anAppCanBeAWebSocketClientAndStillUnloads() throws Exception {
        berth.drop("caller", chat("one").servlet("Call", "/call", """
                CompletableFuture<String> answer = new CompletableFuture<>();
                try (var session = jakarta.websocket.ContainerProvider.getWebSocketContainer().connectToServer(
                        new jakarta.websocket.Endpoint() {
                            public void onOpen(jakarta.websocket.Session s, jakarta.websocket.EndpointConfig c) {}
                        },
                        jakarta.websocket.ClientEndpointConfig.Builder.create().build(),
                        java.net.URI.create("ws://127.0.0.1:" + request.getLocalPort() + "/caller/annotated"))) {
                    session.addMessageHandler(String.class, answer::complete);
                    session.getBasicRemote().sendText("hello");
                    out.print(answer.get());
                }"""));
        berth.awaitText("/caller/version", "one");
        assertThat(berth.text("/caller/call")).isEqualTo("one hello 0");

        berth.drop("caller", TestApp.version("two")).awaitLog("caller#1 unloaded");
    }

    @Test
    void atTheDrainTimeEventStreamsEndCleanlyAndOtherAnswersDoNotPassForWhole() throws Exception {
        String begin = "response.setContentType(\"%s\"); out.print(\"data: 1\\n\\n\"); response.flushBuffer();";
        String hang = "request.startAsync().setTimeout(0);";
        berth.drop(
                "feed",
                TestApp.version("1")
                        .servlet("Async", "/async", begin.formatted("text/event-stream") + hang)
                        .servlet("Loop", "/loop", begin.formatted("text/event-stream") + "Thread.sleep(600_000);")
                        .servlet("Download", "/download", begin.formatted("text/csv") + hang)
                        .servlet("Poll", "/poll", hang + "getServletContext().log(\"polling\");"));
        berth.awaitText("/feed/version", "1");
        InputStream async = open("/feed/async").get().body();
        InputStream loop = open("/feed/loop").get().body();
        InputStream download = open("/feed/download").get().body();
        var poll = open("/feed/poll");
        berth.awaitLog("feed#1 says: polling");

        berth.drop("feed", TestApp.version("2"));

        assertThat(new String(async.readAllBytes(), UTF_8)).isEqualTo("data: 1\n\n");
        assertThat(new String(loop.readAllBytes(), UTF_8)).isEqualTo("data: 1\n\n");
        assertThatThrownBy(download::readAllBytes).isInstanceOf(IOException.class);
        assertThat(poll.get().statusCode()).isEqualTo(503);
        berth.awaitLog("feed#1 unloaded");
        assertThat(berth.log()).doesNotContain("feed#1 failed on");
    }

    private static CompletableFuture<HttpResponse<InputStream>> open(String path) {
        return CLIENT.sendAsync(
                HttpRequest.newBuilder(URI.create(berth.url(path))).build(), BodyHandlers.ofInputStream());
    }

    private static final class Client implements WebSocket.Listener {
        private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        private final WebSocket socket;

        Client(String path) {
            socket = CLIENT.newWebSocketBuilder()
                    .buildAsync(URI.create(berth.url(path).replace("http:", "ws:")), this)
                    .join();
        }

        String ask(String text) throws InterruptedException {
            socket.sendText(text, true).join();
            return next();
        }

        String next() throws InterruptedException {
            return heard.poll(Berth.PATIENCE.toSeconds(), SECONDS);
        }

        @Override
        public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
            heard.add(text.toString());
            from.request(1);
            return null;
        }

        @Override
        public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
            heard.add("closed " + code);
            return null;
        }

        @Override
        public void onError(WebSocket from, Throwable error) {
            heard.add(error.toString());
        }
    }
}
