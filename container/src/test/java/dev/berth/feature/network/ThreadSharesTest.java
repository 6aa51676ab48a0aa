package dev.berth.feature.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.berth.e2e.Berth;
import jakarta.servlet.AsyncContext;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.http.HttpTester;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThreadSharesTest {
    /** Of 64 threads, 56 are for apps, and the first to block gets three quarters of those. */
    private static final String THREADS = "threads=64";

    private static final int SHARE = 42;

    private final CompletableFuture<Void> release = new CompletableFuture<>();
    private final AtomicInteger blocked = new AtomicInteger();

    @TempDir
    Path home;

    private TestServer site;

    @AfterEach
    void stop() {
        release.complete(null);
        site.close();
    }

    @Test
    void appsThatBlockEveryRequestLeaveThreadsToTheOthersAndLoseNoRequest() throws Exception {
        start("queue-time=10m");
        site.app("stuck", (request, response) -> block()).app("too", (request, response) -> block());
        List<Socket> sent = send("/stuck/", 100);
        awaitBlocked(SHARE);
        sent.addAll(send("/too/", 100));
        awaitBlocked(SHARE + 10);

        assertThat(site.get("/fine/").getContent()).isEqualTo("fine");

        release.complete(null);
        for (Socket socket : sent) {
            assertThat(TestServer.answer(socket).getStatus()).isEqualTo(200);
        }
    }

    @Test
    void aRequestThatGetsNoThreadInTimeIsToldWhy() throws Exception {
        start("queue-time=100ms");
        site.app("stuck", (request, response) -> block());
        List<Socket> sent = fill("/stuck/");

        HttpTester.Response refused = site.get("/stuck/");

        assertThat(refused.getStatus()).isEqualTo(503);
        assertThat(refused.get("Retry-After")).isNotNull();
        assertThat(refused.getContent()).contains("The app at /stuck is using all the threads that it may.");
        release.complete(null);
        for (Socket socket : sent) {
            assertThat(TestServer.answer(socket).getStatus()).isEqualTo(200);
        }
        assertThat(site.get("/stuck/").getStatus()).isEqualTo(200);
    }

    @Test
    void asynchronousTasksThatBlockUseUpTheShare() throws Exception {
        start("queue-time=100ms");
        site.app("stuck", (request, response) -> {
            AsyncContext async = request.startAsync();
            async.setTimeout(0);
            async.start(() -> {
                block();
                async.complete();
            });
        });
        // A request's own thread may still count for a moment after its task has started, so some may be refused.
        List<Socket> sent = new ArrayList<>();
        while (blocked.get() < SHARE) {
            int before = blocked.get();
            Socket socket = site.send("/stuck/");
            sent.add(socket);
            await().pollInterval(Duration.ofMillis(2))
                    .atMost(Berth.PATIENCE)
                    .until(() ->
                            blocked.get() > before || socket.getInputStream().available() > 0);
        }

        assertThat(site.get("/stuck/").getStatus()).isEqualTo(503);
        assertThat(site.get("/fine/").getContent()).isEqualTo("fine");
        release.complete(null);
        for (Socket socket : sent) {
            TestServer.answer(socket);
        }
    }

    @Test
    void requestsThatWaitWithoutAThreadDoNotCount() throws Exception {
        start("queue-time=10m");
        List<AsyncContext> open = new CopyOnWriteArrayList<>();
        site.app("events", (request, response) -> {
            AsyncContext async = request.startAsync();
            async.setTimeout(0);
            open.add(async);
        });
        List<Socket> sent = send("/events/", 100);

        await().atMost(Berth.PATIENCE).until(() -> open.size() == 100);

        open.forEach(AsyncContext::complete);
        for (Socket socket : sent) {
            assertThat(TestServer.answer(socket).getStatus()).isEqualTo(200);
        }
    }

    private void start(String setting) throws Exception {
        site = new TestServer(home, THREADS, setting)
                .app("fine", (request, response) -> response.getWriter().print("fine"));
    }

    private void block() {
        blocked.incrementAndGet();
        release.join();
    }

    private List<Socket> fill(String path) throws IOException {
        List<Socket> sent = send(path, SHARE);
        awaitBlocked(SHARE);
        return sent;
    }

    private List<Socket> send(String path, int count) throws IOException {
        List<Socket> sockets = new ArrayList<>();
        while (sockets.size() < count) {
            sockets.add(site.send(path));
        }
        return sockets;
    }

    private void awaitBlocked(int count) {
        await().atMost(Berth.PATIENCE).until(() -> blocked.get() >= count);
    }
}
