package dev.berth.tool.dev;

import dev.berth.tool.dev.project.ErrorReport;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where requests and the {@link DevLoop} meet. A request waits for a whole turn of the loop that begins after it came. */
final class Turns {
    private CompletableFuture<State> next = new CompletableFuture<>();
    private boolean isAwaited;
    private volatile State state = new State(null, List.of());

    /** How the project stands between two changes. */
    static final class State {
        /** Open pages compare this, across restarts too. */
        final String id = Long.toHexString(System.nanoTime());

        final CompletableFuture<Void> replaced = new CompletableFuture<>();
        final @Nullable ErrorReport error;
        final List<String> sourceRoots;

        State(@Nullable ErrorReport error, List<String> sourceRoots) {
            this.error = error;
            this.sourceRoots = sourceRoots;
        }
    }

    /** Completes once every save before this call has been acted on. */
    synchronized CompletableFuture<State> request() {
        isAwaited = true;
        notifyAll();
        return next;
    }

    /** Waits for a request, or for so long. The loop completes the result at the end of its turn. */
    @SuppressWarnings("WaitNotInLoop") // An early turn does no harm.
    synchronized CompletableFuture<State> begin(long millis) throws InterruptedException {
        if (!isAwaited) {
            wait(millis);
        }
        CompletableFuture<State> turn = next;
        next = new CompletableFuture<>();
        isAwaited = false;
        return turn;
    }

    State state() {
        return state;
    }

    void publish(State now) {
        State before = state;
        state = now;
        before.replaced.complete(null);
    }
}
