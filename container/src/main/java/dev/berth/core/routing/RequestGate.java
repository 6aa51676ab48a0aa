package dev.berth.core.routing;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** The way into one generation. It counts the requests inside, and admits none once it has drained. */
public final class RequestGate {
    /** The requests in flight, plus one until the drain begins. Once this reaches zero, it stays there. */
    private final AtomicInteger count = new AtomicInteger(1);

    private final AtomicBoolean draining = new AtomicBoolean();
    private final CompletableFuture<Boolean> drained = new CompletableFuture<>();
    private final Handler handler;
    private final Predicate<Request> keeps;
    private final EndListener listener;

    /** Hears of each request that has come by the route, as it ends. */
    public interface EndListener {
        void ended(Request request, int status, boolean wasCutOff);
    }

    /** {@code keeps} tells whether a new request must still come here during the drain, as for a busy HTTP session. */
    public RequestGate(Handler handler, Predicate<Request> keeps, EndListener listener) {
        this.listener = listener;
        this.handler = handler;
        this.keeps = keeps;
    }

    public int inFlight() {
        return Math.max(0, count.get() - (draining.get() ? 0 : 1));
    }

    /** For a request that does not come by the app's route. */
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        if (!enter()) {
            return false;
        }
        Request.addCompletionListener(request, failure -> leave());
        return handler.handle(request, response, callback);
    }

    Handler handler() {
        return handler;
    }

    boolean keeps(Request request) {
        return keeps.test(request);
    }

    /** A plain increment could revive a generation that has drained and is about to stop. */
    boolean enter() {
        return count.getAndUpdate(now -> now == 0 ? 0 : now + 1) != 0;
    }

    void leave(Request request, int status, boolean wasCutOff) {
        try {
            listener.ended(request, status, wasCutOff);
        } finally {
            leave();
        }
    }

    private void leave() {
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
