package dev.berth.feature.claims;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An app cannot end the JVM. */
class ExitIT {
    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        berth = new Berth(home).drop("other", TestApp.version("v1")).start();
    }

    @AfterAll
    static void stop() throws Exception {
        try (Berth closing = berth) {
            assertThat(closing.text("/other/version")).isEqualTo("v1");
            closing.stop();
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            exit      | System.exit(1)  | System.exit(1);
            halt      | Runtime.halt(2) | Runtime.getRuntime().halt(2);
            caught    | System.exit(3)  | try { System.exit(3); } catch (Throwable swallowed) {}
            thread    | System.exit(4)  | var thread = new Thread(() -> System.exit(4)); thread.start(); thread.join();
            reflected | System.exit(5)  | System.class.getMethod("exit", int.class).invoke(null, 5);
            pooled    | System.exit(6)  | CompletableFuture.completedFuture(6).thenAcceptAsync(System::exit).join();
            """)
    void aStartThatTriesToIsRefused(String app, String call, String code) throws Exception {
        berth.drop(app, TestApp.version("v1")).awaitText("/" + app + "/version", "v1");

        berth.drop(app, TestApp.version("v2").onStart(code));

        berth.awaitLog(app + "#2 refused; " + app + "#1 keeps serving. Its start failed", app + "#2 unloaded");
        assertThat(berth.log()).containsPattern(app + "#2 refused.*it called " + Pattern.quote(call));
        assertThat(berth.text("/" + app + "/version")).isEqualTo("v1");
    }

    @Test
    void aRequestThatTriesToFailsAlone() throws Exception {
        TestApp app = TestApp.version("v1")
                .servlet("Quit", "/quit", "System.exit(0);")
                .file("quit.jsp", "<% Runtime.getRuntime().halt(7); %>")
                .onStop("System.exit(8);");
        berth.drop("request", app).awaitText("/request/version", "v1");

        assertThat(berth.get("/request/quit").statusCode()).isEqualTo(500);
        assertThat(berth.get("/request/quit.jsp").statusCode()).isEqualTo(500);
        assertThat(berth.text("/request/version")).isEqualTo("v1");
        berth.drop("request", TestApp.version("v2"));

        berth.awaitLog(
                "request#1 failed in app.Quit.run: it called System.exit(0)",
                "it called Runtime.halt(7)",
                "it called System.exit(8)",
                "request#1 unloaded");
    }
}
