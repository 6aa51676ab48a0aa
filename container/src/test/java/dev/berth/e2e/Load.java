package dev.berth.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpTester;

/**
 * Keep-alive clients that request one path until they are closed, for at most half an hour. They speak on plain
 * sockets, since an HTTP client library would hide a dropped connection by trying again.
 */
public final class Load implements AutoCloseable {
    private final Map<String, Long> failures = new ConcurrentHashMap<>();
    private final AtomicLong answered = new AtomicLong();
    private final AtomicLong slowest = new AtomicLong();
    private final long deadline = System.nanoTime() + Duration.ofMinutes(30).toNanos();
    private final List<Thread> clients;
    private final Berth berth;
    private volatile boolean closed;

    /** Starts the clients and returns once they get answers. Headers are whole lines, such as "Cookie: a=b". */
    public Load(Berth berth, String path, int clientCount, String... headers) {
        this.berth = berth;
        StringBuilder request = new StringBuilder("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n");
        Stream.of(headers).forEach(header -> request.append(header).append("\r\n"));
        byte[] bytes = request.append("\r\n").toString().getBytes(UTF_8);
        clients = Stream.generate(() -> new Thread(() -> run(bytes)))
                .limit(clientCount)
                .toList();
        clients.forEach(Thread::start);
        awaitMore();
    }

    /** How many requests got a 200. */
    public long answered() {
        return answered.get();
    }

    public Duration slowest() {
        return Duration.ofNanos(slowest.get());
    }

    /** Waits until some more requests have ended. */
    public void awaitMore() {
        long before = answered.get();
        berth.await(() -> assertThat(answered.get() > before + 5 || !failures.isEmpty())
                .as("requests are answered")
                .isTrue());
    }

    /** Stops the clients, and asserts that no request failed. */
    @Override
    public void close() {
        closed = true;
        berth.await(() -> assertThat(clients).noneMatch(Thread::isAlive));
        assertThat(failures)
                .as("failed requests; Berth's log:%n%s", berth.log())
                .isEmpty();
    }

    private boolean running() {
        return !closed && System.nanoTime() - deadline < 0;
    }

    private void run(byte[] request) {
        while (running()) {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), berth.port())) {
                socket.setSoTimeout((int) Berth.PATIENCE.toMillis());
                HttpTester.Input input = HttpTester.from(socket.getInputStream());
                while (running()) {
                    long began = System.nanoTime();
                    socket.getOutputStream().write(request);
                    HttpTester.Response response = HttpTester.parseResponse(input);
                    if (response == null) {
                        throw new IOException("no answer");
                    }
                    slowest.accumulateAndGet(System.nanoTime() - began, Math::max);
                    if (response.getStatus() == 200) {
                        answered.incrementAndGet();
                    } else {
                        failures.merge("status " + response.getStatus(), 1L, Long::sum);
                    }
                    LockSupport.parkNanos(3_000_000);
                }
            } catch (IOException e) {
                failures.merge(e.toString(), 1L, Long::sum);
                LockSupport.parkNanos(20_000_000);
            }
        }
    }
}
