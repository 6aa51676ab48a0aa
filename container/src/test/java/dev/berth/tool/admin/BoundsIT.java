package dev.berth.tool.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Gate;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpTester;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The admin port under uploads that are too large, and apps and actions that are stuck. */
class BoundsIT {
    private static Berth berth;
    private static AdminPort admin;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home)
                .settings("max-upload=64k", "threads=16", "idle-time=10m")
                .start();
        admin = new AdminPort(berth);
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void anUploadIsBoundedAndLeavesNothingBehind() throws IOException {
        String head = "POST /api/deploy?app=large HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
                + admin.token("token");

        // Neither body ever ends, so an answer shows that the limit is kept while it streams.
        assertThat(statusOf(head + "\r\nContent-Length: 1000000000\r\n\r\n")).isEqualTo(413);
        assertThat(statusOf(head + "\r\nTransfer-Encoding: chunked\r\n\r\n20000\r\n" + "x".repeat(0x10001)))
                .isEqualTo(413);

        try (Stream<Path> left = Files.list(berth.home.resolve("work/run/uploads"))) {
            assertThat(left).isEmpty();
        }
        assertThat(admin.app("large")).isNull();
    }

    @Test
    void itAnswersWhileAnAppHoldsEveryThreadThatItCanGet() throws IOException {
        Gate gate = new Gate(berth);
        admin.deploy("stuck", new TestApp().servlet("Stuck", "/", gate.code()));
        List<Socket> clients = new ArrayList<>();
        try {
            while (clients.size() < 24) {
                clients.add(send(berth.port(), "GET /stuck/ HTTP/1.1\r\nHost: localhost\r\n\r\n"));
            }

            berth.await(
                    () -> assertThat((int) admin.app("stuck").get("requests")).isGreaterThan(8));
            admin.anyone().get("/health/live").then().statusCode(200);
            admin.post("reload", "stuck").then().statusCode(200);
        } finally {
            gate.open();
            for (Socket client : clients) {
                client.close();
            }
        }
    }

    @Test
    void waitingActionsCannotUseUpTheAdminThreads() throws IOException {
        String stalled = "POST /api/patch?app=nope HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n"
                + "Expect: 100-continue\r\nAuthorization: Bearer " + admin.token("token") + "\r\n\r\n";
        List<Socket> clients = new ArrayList<>();
        try {
            for (int i = 0; i < Api.MAX_ACTIONS; i++) {
                clients.add(send(berth.adminPort(), stalled));
                assertThat(clients.get(i).getInputStream().readNBytes(12))
                        .asString()
                        .isEqualTo("HTTP/1.1 100");
            }

            admin.owner().post("/api/reload?app=nope").then().statusCode(503);
            admin.owner().get("/api/status").then().statusCode(200);
        } finally {
            for (Socket client : clients) {
                client.close();
            }
            berth.await(() -> admin.owner().post("/api/reload?app=nope").then().statusCode(404));
        }
    }

    private static int statusOf(String request) throws IOException {
        try (Socket socket = send(berth.adminPort(), request)) {
            return HttpTester.parseResponse(socket.getInputStream()).getStatus();
        }
    }

    private static Socket send(int port, String request) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout((int) Berth.PATIENCE.toMillis());
        socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
        return socket;
    }
}
