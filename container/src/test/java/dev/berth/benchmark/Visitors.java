package dev.berth.benchmark;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpTester;

/** Four users, each with an HTTP session whose count must go up by exactly one with every request. */
final class Visitors implements AutoCloseable {
    final AtomicLong answered = new AtomicLong();
    final AtomicLong failed = new AtomicLong();
    final AtomicLong lostUpdates = new AtomicLong();
    final AtomicLong slowestNanos = new AtomicLong();

    private final List<Thread> threads;
    private volatile boolean closed;

    Visitors(int port, String path) {
        threads = Stream.generate(() -> new Thread(new Visitor(port, path)))
                .limit(4)
                .toList();
        threads.forEach(Thread::start);
    }

    @Override
    public void close() throws InterruptedException {
        closed = true;
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private final class Visitor implements Runnable {
        private final int port;
        private final String path;
        private String cookie = "";
        private long count;

        Visitor(int port, String path) {
            this.port = port;
            this.path = path;
        }

        @Override
        public void run() {
            while (!closed) {
                try (Connection connection = new Connection(port)) {
                    while (!closed) {
                        visit(connection);
                        LockSupport.parkNanos(5_000_000);
                    }
                } catch (IOException | RuntimeException e) {
                    if (failed.incrementAndGet() <= 5) {
                        System.err.println("A request failed: " + e);
                    }
                    LockSupport.parkNanos(20_000_000);
                }
            }
        }

        private void visit(Connection connection) throws IOException {
            long began = System.nanoTime();
            HttpTester.Response response = connection.get(path, cookie);
            slowestNanos.accumulateAndGet(System.nanoTime() - began, Math::max);
            if (response.getStatus() != 200) {
                throw new IOException("status " + response.getStatus());
            }
            if (response.contains("Set-Cookie")) {
                cookie = "Cookie: " + response.get("Set-Cookie").replaceFirst(";.*", "") + "\r\n";
            }
            long expected = count + 1;
            count = Long.parseLong(response.getContent());
            lostUpdates.addAndGet(count == expected ? 0 : 1);
            answered.incrementAndGet();
        }
    }
}
