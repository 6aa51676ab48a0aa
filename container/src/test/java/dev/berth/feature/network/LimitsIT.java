package dev.berth.feature.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import dev.berth.junit.internal.BerthProcess.Result;
import io.restassured.response.Response;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LimitsIT {
    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        berth = new Berth(home)
                .settings("max-form-size=2k", "max-form-fields=2")
                .drop("form", new TestApp().servlet("Form", "/", "out.print(request.getParameterMap().size());"))
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void formsAboveTheLimitsAreRefused() {
        assertThat(post("a=" + "x".repeat(2000) + "&b=2").asString()).isEqualTo("2");
        Response large = post("a=" + "x".repeat(2100));
        assertThat(large.statusCode()).isEqualTo(413);
        assertThat(large.asString()).contains("form too large", "2048");
        assertThat(post("a=1&b=2&c=3").statusCode()).isEqualTo(413);
    }

    @Test
    void anAppThatHangsStopsNeitherTheOthersNorItsOwnRepair() throws Exception {
        String hang = "System.out.println(\"one more hangs\"); new CountDownLatch(1).await();";
        berth.drop("stuck", new TestApp().servlet("Hang", "/*", hang)).awaitLog("stuck#1 serving");
        List<Socket> clients = new ArrayList<>();
        try {
            while (clients.size() < 300) {
                Socket client = new Socket(InetAddress.getLoopbackAddress(), berth.port());
                clients.add(client);
                client.getOutputStream().write("GET /stuck/ HTTP/1.1\r\nHost: x\r\n\r\n".getBytes(UTF_8));
            }
            berth.await(() -> assertThat(berth.log().lines().filter(line -> line.contains("one more hangs")))
                    .hasSizeGreaterThanOrEqualTo(130));

            assertThat(berth.text("/form/")).isEqualTo("0");
            berth.drop("stuck", TestApp.version("2")).awaitLog("stuck#2 serving");
            assertThat(berth.text("/stuck/version")).isEqualTo("2");
        } finally {
            for (Socket client : clients) {
                client.close();
            }
        }
    }

    @Test
    void aPortInUseEndsBerthWithOneLine(@TempDir Path other) throws Exception {
        Result result = new Berth(other).cli("serve", "--port", "" + berth.port(), "--admin-port", "0");

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.all().lines()).singleElement().asString().contains("Port " + berth.port(), "is in use");
    }

    private static Response post(String form) {
        return berth.given()
                .contentType("application/x-www-form-urlencoded")
                .body(form)
                .post("/form/");
    }
}
