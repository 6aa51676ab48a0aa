package dev.berth.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.RawHttp;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Path;
import org.eclipse.jetty.http.HttpTester;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A cache may take a 304's Content-Length for that of the body that it has stored. */
class NotModifiedIT {
    private static final String SINCE = "If-Modified-Since: Fri, 01 Jan 2100 00:00:00 GMT";

    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        TestApp app = new TestApp()
                .file("a.css", "a {}")
                .servlet("Status", "/status", "response.setStatus(304);")
                .servlet("Sent", "/error", "response.sendError(304);")
                .servlet("Closed", "/closed", "response.setStatus(304); out.close();")
                .servlet("Flushed", "/flushed", "response.setStatus(304); response.flushBuffer();")
                .servlet("Later", "/later", """
                        AsyncContext async = request.startAsync();
                        async.start(() -> {
                            response.setStatus(304);
                            async.complete();
                        });""");
        berth = new Berth(home).drop("shop", app).start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.css", "status", "error", "closed", "flushed", "later"})
    void a304DoesNotSayThatTheBodyIsEmpty(String path) {
        for (String connection : new String[] {"Connection: keep-alive", "Connection: close"}) {
            HttpTester.Response response = RawHttp.get(berth, "/shop/" + path, SINCE, connection);

            assertThat(response.getStatus()).isEqualTo(304);
            assertThat(response.getFieldNamesCollection()).doesNotContain("Content-Length", "Transfer-Encoding");
        }
    }
}
