package dev.berth.core.routing;

import dev.berth.feature.sessions.GenerationSessions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;

/** The way into one generation. It counts the requests inside, and admits none once it has drained. */
public final class RequestGate {
    /** The requests inside, plus one until the drain begins. So zero is final. */
    private final AtomicInteger count = new AtomicInteger(1);

    private final AtomicBoolean draining = new AtomicBoolean();
    private final CompletableFuture<Boolean> drained = new CompletableFuture<>();
    private final Handler handler;
    private final GenerationSessions sessions;

    public RequestGate(Handler handler, GenerationSessions sessions) {
        this.handler = handler;
        this.sessions = sessions;
    }

    public int inFlight() {
        return Math.max(0, count.get() - (draining.get() ? 0 : 1));
    }

    Handler handler() {
        return handler;
    }

    /** Whether this request's HTTP session is in use here. */
    boolean keeps(Request request) {
        return sessions.keeps(request);
    }

    /** A plain increment could revive a generation that has drained and is about to stop. */
    boolean enter() {
        return count.getAndUpdate(now -> now == 0 ? 0 : now + 1) != 0;
    }

    void leave() {
        if (count.decrementAndGet() == 0) {
            drained.complete(true);
        }
    }

    /** Whether all requests ended in time. */
    boolean drain(Duration limit) {
        if (draining.compareAndSet(false, true)) {
            leave();
        }
        return drained.copy()
                .completeOnTimeout(false, limit.toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }
}
