package dev.berth.feature.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** One user who adds to the cart from several tabs at once, until this is closed. */
final class Clicks implements AutoCloseable {
    /** The cart's size in each answer that was 200. */
    final Queue<Integer> acknowledged = new ConcurrentLinkedQueue<>();

    final Queue<String> failures = new ConcurrentLinkedQueue<>();

    private final List<Thread> tabs;
    private final Berth berth;
    private volatile boolean closed;

    Clicks(Berth berth, Visitor user, String... operations) {
        this.berth = berth;
        tabs = Stream.of(operations)
                .map(what -> new Thread(() -> click(user, what)))
                .toList();
        tabs.forEach(Thread::start);
    }

    void awaitMore() {
        int before = acknowledged.size();
        berth.await(() -> assertThat(acknowledged.size())
                .as(
                        "acknowledged clicks; failures: %s",
                        failures.stream().distinct().toList())
                .isGreaterThan(before + 5));
    }

    @Override
    public void close() {
        closed = true;
        tabs.forEach(tab -> berth.await(() -> assertThat(tab.isAlive()).isFalse()));
    }

    private void click(Visitor user, String what) {
        while (!closed) {
            try {
                HttpResponse<String> response = user.tries(what);
                if (response.statusCode() == 200) {
                    acknowledged.add(Integer.valueOf(response.body().split(" ", -1)[1]));
                } else {
                    failures.add("status " + response.statusCode());
                }
            } catch (CompletionException | NumberFormatException | IndexOutOfBoundsException e) {
                failures.add(e.toString());
            }
            LockSupport.parkNanos(4_000_000);
        }
    }
}
