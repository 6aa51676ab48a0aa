package dev.berth.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.KeyStores;
import dev.berth.e2e.TestApp;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Answers with status 204 or 304, however an app gives them, over both versions of HTTP. */
class NoBodyIT {
    private static final String PASSWORD = "store-secret";
    private static final String STATUS = "Integer.parseInt(request.getParameter(\"status\"))";
    private static final String SET_STATUS = "response.setStatus(" + STATUS + ");";

    private static final List<HttpClient> clients = new ArrayList<>();
    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        Path store = KeyStores.create(home.resolve("tls.p12"), "first", PASSWORD);
        berth = new Berth(home)
                .settings("tls-store=tls.p12", "tls-password=" + PASSWORD)
                .drop("shop", shop())
                .start();
        SSLContext tls = KeyStores.trusting(store, PASSWORD);
        for (HttpClient.Version version : HttpClient.Version.values()) {
            clients.add(HttpClient.newBuilder().version(version).sslContext(tls).build());
        }
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    private static TestApp shop() {
        return new TestApp()
                .file("a.css", "a {}")
                .file("page.jsp", "<% " + SET_STATUS + " %>\n")
                .servlet("Status", "/status", SET_STATUS)
                .servlet("Sent", "/error", "response.sendError(" + STATUS + ");")
                .servlet("Closed", "/closed", SET_STATUS + "out.close();")
                .servlet("Flushed", "/flushed", SET_STATUS + "response.flushBuffer(); out.print(1);")
                .servlet("Empty", "/empty", SET_STATUS + "response.setContentLength(0);")
                .servlet("Sized", "/sized", SET_STATUS + "response.setContentLength(1); out.print(1);")
                .servlet("Large", "/large", SET_STATUS + "out.print(\"x\".repeat(200_000));")
                .servlet("Later", "/later", SET_STATUS + """
                        AsyncContext async = request.startAsync();
                        async.start(async::complete);""")
                .source("""
                        package app;
                        @WebFilter(value = "/*", asyncSupported = true)
                        public class Caching extends GenericFilter {
                            public void doFilter(ServletRequest in, ServletResponse out, FilterChain chain)
                                    throws IOException, ServletException {
                                ((HttpServletResponse) out).setHeader("Cache-Control", "max-age=60");
                                chain.doFilter(in, out);
                            }
                        }""");
    }

    /** A cache may take a 304's Content-Length for that of the body that it has stored. */
    @ParameterizedTest
    @ValueSource(
            strings = {"a.css", "page.jsp", "status", "error", "closed", "flushed", "empty", "sized", "large", "later"})
    void a304HasTheAppsHeadersAndNeitherBodyNorLength(String path) throws Exception {
        for (HttpClient client : clients) {
            HttpResponse<String> response = get(client, path, 304);

            assertThat(response.headers().map()).doesNotContainKeys("content-length", "transfer-encoding");
            assertThat(response.headers().allValues("Cache-Control")).containsExactly("max-age=60");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"page.jsp", "status", "error", "closed", "flushed", "empty", "sized", "large", "later"})
    void a204HasNoBody(String path) throws Exception {
        for (HttpClient client : clients) {
            assertThat(get(client, path, 204).headers().allValues("Content-Length"))
                    .isSubsetOf("0");
        }
    }

    private static HttpResponse<String> get(HttpClient client, String path, int status) throws Exception {
        URI uri = URI.create("https://127.0.0.1:" + berth.port() + "/shop/" + path + "?status=" + status);
        HttpRequest request = HttpRequest.newBuilder(uri)
                .header("If-Modified-Since", "Fri, 01 Jan 2100 00:00:00 GMT")
                .timeout(Berth.PATIENCE)
                .build();
        HttpResponse<String> response = client.send(request, BodyHandlers.ofString());
        assertThat(response.version()).isEqualTo(client.version());
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.body()).isEmpty();
        return response;
    }
}
