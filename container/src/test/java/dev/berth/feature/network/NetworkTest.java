package dev.berth.feature.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.berth.e2e.Berth;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.eclipse.jetty.http.HttpTester;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NetworkTest {
    private static final String LONG = "text that repeats. ".repeat(500);
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @TempDir
    Path home;

    @Test
    void aPortInUseIsOneLine() throws Exception {
        try (TestServer first = site()) {
            assertThatThrownBy(() -> site("port=" + first.port()))
                    .hasMessage("Port " + first.port()
                            + " on 127.0.0.1 is in use. Stop what uses it, or choose another with --port.");
        }
    }

    @Test
    void headersAboveTheLimitAreRefused() throws Exception {
        try (TestServer site = site("max-header-size=2k")) {
            HttpTester.Response small = site.get("/a/", "X-Big: " + "x".repeat(1500));
            assertThat(small.getStatus()).isEqualTo(200);
            assertThat(small.get("Server")).isNull();
            assertThat(site.get("/a/", "X-Big: " + "x".repeat(2500)).getStatus())
                    .isEqualTo(431);
            assertThat(site.get("/a/?" + "x".repeat(2500)).getStatus()).isEqualTo(414);
        }
    }

    @Test
    void emptySegmentsPercentSignsAndOddRedirectsAreAllowed() throws Exception {
        try (TestServer site = site()) {
            site.app(
                    "uri",
                    (request, response) ->
                            response.getWriter().print(request.getRequestURI() + " " + request.getQueryString()));
            site.app("away", (request, response) -> response.sendRedirect("/x//a%2Fb"));

            assertThat(site.get("/uri//a//?q=//%20").getContent()).isEqualTo("/uri/a/ q=//%20");
            assertThat(site.get("/uri/100%25.txt").getContent()).isEqualTo("/uri/100%25.txt null");
            assertThat(site.get("/away/").get("Location")).endsWith("/x//a%2Fb");
        }
    }

    @Test
    void anIdleConnectionIsClosed() throws Exception {
        try (TestServer site = site("idle-time=100ms");
                Socket idle = site.connect()) {
            assertThat(idle.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void aRequestThatOutlastsTheIdleTimeIsAnswered() throws Exception {
        try (TestServer site = site("idle-time=2s")) {
            site.app("slow", (request, response) -> {
                // A later connection that says nothing shows when the idle time is over.
                try (Socket later = site.connect()) {
                    int end = later.getInputStream().read();
                    response.getWriter()
                            .print(end + " " + request.getInputStream().read());
                }
            });
            assertThat(site.get("/slow/").getContent()).isEqualTo("-1 -1");
        }
    }

    @Test
    void aConnectionAboveTheLimitIsToldAndTheOthersGoOn() throws Exception {
        try (TestServer site = site("max-connections=1", "idle-time=10m")) {
            try (Socket first = site.send("/a/")) {
                HttpTester.Input answers = HttpTester.from(first.getInputStream());
                assertThat(HttpTester.parseResponse(answers).getStatus()).isEqualTo(200);

                HttpTester.Response refused = site.get("/a/");
                assertThat(refused.getStatus()).isEqualTo(503);
                assertThat(refused.getContent()).contains("its limit of 1 connection.");

                first.getOutputStream().write("GET /a/ HTTP/1.1\r\nHost: x\r\n\r\n".getBytes(UTF_8));
                assertThat(HttpTester.parseResponse(answers).getStatus()).isEqualTo(200);
            }
            await().atMost(Berth.PATIENCE).until(() -> site.get("/a/").getStatus() == 200);
        }
    }

    @Test
    void theAccessLogIsInTheCombinedFormatAndAClientCannotForgeAField() throws Exception {
        try (TestServer site = site("access-log-dir=logs", "proxies=127.0.0.1")) {
            site.get("/a/?q=1", "X-Forwarded-For: 203.0.113.7", "Referer: http://r/", "User-Agent: x\" \"\\");
            site.get("/nowhere");
            site.get("/a/", "Content-Length: no");

            await().atMost(Berth.PATIENCE).until(() -> accessLog().size() == 3);
            String time = "\\[\\d\\d/\\w{3}/\\d{4}:\\d\\d:\\d\\d:\\d\\d \\+0000]";
            assertThat(accessLog().stream().map(line -> line.replaceFirst(time, "TIME")))
                    .contains(
                            "203.0.113.7 - - TIME \"GET /a/?q=1 HTTP/1.1\" 200 9500 \"http://r/\" \"x\\x22 \\x22\\x5c\"")
                    .anyMatch(line -> line.matches("127.0.0.1 - - TIME \"GET /nowhere HTTP/1.1\" 404 \\d+ \"-\" \"-\""))
                    .anyMatch(line -> line.contains("\" 400 "));
        }
    }

    @Test
    void theAccessLogCountsNoBodyForHead() throws Exception {
        try (TestServer site = site("access-log-dir=logs");
                Socket socket = site.connect()) {
            socket.getOutputStream().write("HEAD /a/ HTTP/1.1\r\nHost: inner\r\n\r\n".getBytes(UTF_8));

            await().atMost(Berth.PATIENCE).until(() -> accessLog().size() == 1);
            assertThat(accessLog().get(0)).contains("\"HEAD /a/ HTTP/1.1\" 200 0 ");
        }
    }

    @Test
    void compressionIsOffByDefault() throws Exception {
        try (TestServer site = site()) {
            assertThat(site.get("/a/", "Accept-Encoding: gzip").getContent()).isEqualTo(LONG);
        }
    }

    @Test
    void responsesAreCompressedForClientsThatAsk() throws Exception {
        try (TestServer site = site("compression=true")) {
            HttpTester.Response packed = site.get("/a/", "Accept-Encoding: gzip");
            assertThat(packed.get("Vary")).isEqualTo("Accept-Encoding");
            assertThat(new GZIPInputStream(new ByteArrayInputStream(packed.getContentBytes())))
                    .hasContent(LONG);
            assertThat(site.get("/a/").getContent()).isEqualTo(LONG);
            assertThat(site.get("/a/", "Accept-Encoding: gzip", "Range: bytes=0-")
                            .getContent())
                    .isEqualTo(LONG);
        }
    }

    @Test
    void whatAnAppFlushesArrivesDespiteCompression() throws Exception {
        CompletableFuture<Void> seen = new CompletableFuture<>();
        try (TestServer site = site("compression=true")) {
            site.app("slow", (request, response) -> {
                response.setContentType("text/plain");
                response.getWriter().print("first");
                response.flushBuffer();
                seen.join();
            });
            HttpRequest get =
                    request(site, "/slow/").header("Accept-Encoding", "gzip").build();
            try (InputStream body = new GZIPInputStream(
                    CLIENT.send(get, BodyHandlers.ofInputStream()).body())) {
                assertThat(body.readNBytes(5)).asString(UTF_8).isEqualTo("first");
            } finally {
                seen.complete(null);
            }
        }
    }

    @Test
    void aCompressedRequestReachesTheAppAsItWasSent() throws Exception {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(LONG.getBytes(UTF_8));
        }
        try (TestServer site = site("compression=true")) {
            site.app("echo", (request, response) -> request.getInputStream().transferTo(response.getOutputStream()));
            HttpRequest post = request(site, "/echo/")
                    .header("Content-Encoding", "gzip")
                    .POST(BodyPublishers.ofByteArray(packed.toByteArray()))
                    .build();
            assertThat(CLIENT.send(post, BodyHandlers.ofByteArray()).body()).isEqualTo(packed.toByteArray());
        }
    }

    private TestServer site(String... settings) throws Exception {
        return new TestServer(home, settings).app("a", (request, response) -> {
            response.setContentType("text/plain");
            response.getWriter().print(LONG);
        });
    }

    private static HttpRequest.Builder request(TestServer site, String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + site.port() + path));
    }

    private List<String> accessLog() throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.list(home.resolve("logs"))) {
            for (Path file : files.toList()) {
                assertThat(file.getFileName().toString()).matches("access-\\d{4}-\\d\\d-\\d\\d\\.log");
                lines.addAll(Files.readAllLines(file));
            }
        }
        return lines;
    }
}
