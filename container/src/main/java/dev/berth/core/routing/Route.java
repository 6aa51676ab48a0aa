package dev.berth.core.routing;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Decides what happens to one app's requests: a generation gets them, they wait for one, or they get a 503. */
public final class Route {
    private final String app;
    private final List<RequestGate> draining = new CopyOnWriteArrayList<>();
    private volatile State state = new State(null, Duration.ZERO, new CompletableFuture<>());

    /** With no gate, a request waits for {@code replaced} to complete, for at most {@code hold}. */
    record State(@Nullable RequestGate gate, Duration hold, CompletableFuture<Boolean> replaced) {}

    public Route(String app) {
        this.app = app;
    }

    /** The switch. The generation that served until now must be drained next. */
    public void switchTo(RequestGate gate) {
        setState(gate, Duration.ZERO);
    }

    /** Holds new requests, each for at most this long. */
    public void hold(Duration limit) {
        setState(null, limit);
    }

    /** Answers 503, to the requests that are held too. */
    public void refuse() {
        setState(null, Duration.ZERO);
    }

    /** Waits for the requests of a generation that no longer serves, and tells whether they all ended in time. */
    public boolean drain(RequestGate gate, Duration limit) {
        try {
            return gate.drain(limit);
        } finally {
            draining.remove(gate);
        }
    }

    String app() {
        return app;
    }

    State state() {
        return state;
    }

    /** Counts the request into the generation that should answer it, if there is one now. */
    @Nullable
    RequestGate admit(Request request) {
        while (true) {
            if (state.gate() != null && !draining.isEmpty()) {
                for (RequestGate old : draining) {
                    if (old.keeps(request) && old.enter()) {
                        return old;
                    }
                }
            }
            RequestGate serving = state.gate();
            if (serving == null || serving.enter()) {
                return serving;
            }
        }
    }

    private synchronized void setState(@Nullable RequestGate gate, Duration hold) {
        State before = state;
        if (before.gate() != null) {
            draining.add(before.gate());
        }
        state = new State(gate, hold, new CompletableFuture<>());
        before.replaced().complete(true);
    }
}
