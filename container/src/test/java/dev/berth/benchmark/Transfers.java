package dev.berth.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.ArrayUtils;

/**
 * Load, mostly through the JDK's HTTP client. That client is slower than any of the servers, so most measures here are the CPU
 * time of the server's process.
 */
final class Transfers {
    private static final int CLIENTS = 4;
    private static final int MESSAGES_IN_FLIGHT = 16;

    private Transfers() {}

    private interface Step {
        void run() throws Exception;
    }

    static double millisPerDownload(Server server, String path) throws IOException {
        return Throughput.microsPerRequest(server.port, path, 1) / 1000;
    }

    static double cpuMicrosPerGet(Server server, HttpClient.Version version, String path) throws Exception {
        HttpRequest request =
                HttpRequest.newBuilder(server.uri(path)).version(version).build();
        HttpClient client = server.client(version);
        return cpuMicrosPerStep(server, CLIENTS, () -> {
            HttpResponse<Void> response = client.send(request, BodyHandlers.discarding());
            assertThat(response.statusCode() + " " + response.version()).isEqualTo("200 " + version);
        });
    }

    static double cpuMicrosPerUpload(Server server, int size) throws Exception {
        byte[] head = "--edge\r\nContent-Disposition: form-data; name=file; filename=a.bin\r\n\r\n".getBytes(UTF_8);
        byte[] body = ArrayUtils.addAll(
                ArrayUtils.addAll(head, BenchmarkApps.noise(size)), "\r\n--edge--\r\n".getBytes(UTF_8));
        String type = "Content-Type: multipart/form-data; boundary=edge\r\n";
        // The JDK's client now and then closes a pooled connection under a POST, and does not send that again.
        try (Connection connection = new Connection(server.port)) {
            return cpuMicrosPerStep(
                    server,
                    1,
                    () -> assertThat(connection
                                    .send("POST", "/site/upload", type, body)
                                    .getContent())
                            .isEqualTo(String.valueOf(size)));
        }
    }

    /** Each message is echoed. */
    static double cpuMicrosPerMessage(Server server, int size) throws Exception {
        Semaphore window = new Semaphore(MESSAGES_IN_FLIGHT);
        WebSocket socket = server.client(HttpClient.Version.HTTP_1_1)
                .newWebSocketBuilder()
                .buildAsync(URI.create("ws://127.0.0.1:" + server.port + "/site/echo"), new WebSocket.Listener() {
                    @Override
                    public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
                        window.release(last ? 1 : 0);
                        from.request(1);
                        return null;
                    }
                })
                .join();
        String message = "x".repeat(size);
        double micros = cpuMicrosPerStep(server, 1, () -> {
            assertThat(window.tryAcquire(10, TimeUnit.SECONDS)).as("an echo").isTrue();
            socket.sendText(message, true).join();
        });
        assertThat(window.tryAcquire(MESSAGES_IN_FLIGHT, 10, TimeUnit.SECONDS))
                .as("the last echoes")
                .isTrue();
        socket.sendClose(WebSocket.NORMAL_CLOSURE, "").join();
        return micros;
    }

    /** Repeats the step for a second, on so many threads. */
    private static double cpuMicrosPerStep(Server server, int threads, Step step) throws Exception {
        Duration before = server.cpuTime();
        long began = System.nanoTime();
        Callable<Long> loop = () -> {
            long steps = 0;
            for (; Server.secondsSince(began) < 1; steps++) {
                step.run();
            }
            return steps;
        };
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            long steps = 0;
            for (Future<Long> done : pool.invokeAll(Collections.nCopies(threads, loop))) {
                steps += done.get();
            }
            return server.cpuTime().minus(before).toNanos() / 1e3 / steps;
        } finally {
            pool.shutdown();
        }
    }
}
