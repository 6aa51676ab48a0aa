package dev.berth.core.routing;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Decides what happens to one app's requests: a generation gets them, they wait for one, or they get a 503. */
public final class Route {
    private final String app;
    private final List<RequestGate> draining = new CopyOnWriteArrayList<>();
    private volatile State state = new State(null, Route::always, Duration.ZERO, new CompletableFuture<>());

    /** A request that is held waits for {@code replaced} to complete, for at most {@code hold}. */
    record State(
            @Nullable RequestGate gate, Predicate<Request> holds, Duration hold, CompletableFuture<Boolean> replaced) {}

    public Route(String app) {
        this.app = app;
    }

    /** The switch. The generation that served until now must be drained next. */
    public void switchTo(RequestGate gate) {
        setState(gate, request -> false, Duration.ZERO);
    }

    /** Holds new requests, each for at most this long. */
    public void hold(Duration limit) {
        setState(null, Route::always, limit);
    }

    /** Holds only some requests. The others go to the generation that serves, or that served until it was held. */
    public void holdOnly(Predicate<Request> which, Duration limit, RequestGate gate) {
        setState(gate, which, limit);
    }

    /** Answers 503, to the requests that are held too. */
    public void refuse() {
        setState(null, Route::always, Duration.ZERO);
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
            State now = state;
            RequestGate serving = now.holds().test(request) ? null : now.gate();
            if (serving == null || serving.enter()) {
                return serving;
            }
        }
    }

    private static boolean always(Request request) {
        return true;
    }

    private synchronized void setState(@Nullable RequestGate gate, Predicate<Request> holds, Duration hold) {
        State before = state;
        if (before.gate() != null) {
            draining.add(before.gate());
        }
        draining.remove(gate);
        state = new State(gate, holds, hold, new CompletableFuture<>());
        before.replaced().complete(true);
    }
}
