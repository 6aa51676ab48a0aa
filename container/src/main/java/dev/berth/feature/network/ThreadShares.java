package dev.berth.feature.network;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Context;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.ContextHandler;
import org.eclipse.jetty.util.Callback;

/**
 * Lets a generation have at most three times as many threads as are still free, so that each one that blocks leaves a
 * quarter to the rest, its own successor included. Its other requests wait without a thread. Jetty's QoSHandler counts
 * requests, not threads, and would take a hundred idle event streams for an overload.
 */
final class ThreadShares {
    private static final int GREED = 3;
    private static final int MAX_WAITING = 4096;

    /** How deep this thread is in apps. It counts once, however it entered. */
    private static final ThreadLocal<int[]> DEPTH = ThreadLocal.withInitial(() -> new int[1]);

    private final Server server;
    private final Duration queueTime;
    private final AtomicInteger free;
    private final Set<Share> starved = new LinkedHashSet<>();
    private volatile boolean anyStarved;

    ThreadShares(Server server, int threads, Duration queueTime) {
        this.server = server;
        this.queueTime = queueTime;
        free = new AtomicInteger(threads - threads / 10 - 2); // The rest accept, select and refuse.
    }

    Handler shareFor(ContextHandler context, Handler app) {
        Share share = new Share(context, app);
        context.addEventListener(share);
        return new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) throws Exception {
                return share.handle(request, response, callback);
            }
        };
    }

    private synchronized void resume() {
        starved.removeIf(share -> {
            while (!share.waiting.isEmpty() && share.tryTake()) {
                QueuedRequest first = share.waiting.iterator().next();
                share.waiting.remove(first);
                first.resume();
            }
            return share.waiting.isEmpty();
        });
        anyStarved = !starved.isEmpty();
    }

    private synchronized boolean enqueue(Share share, QueuedRequest waiter) {
        if (share.waiting.size() >= MAX_WAITING) {
            return false;
        }
        share.waiting.add(waiter);
        starved.add(share);
        anyStarved = true;
        waiter.expireAfter(server.getScheduler(), queueTime, () -> expire(share, waiter));
        resume();
        return true;
    }

    private synchronized void expire(Share share, QueuedRequest waiter) {
        if (share.waiting.remove(waiter)) {
            server.getThreadPool().execute(() -> share.refuse(waiter.response(), waiter.callback()));
            resume();
        }
    }

    private final class Share implements ContextHandler.ContextScopeListener {
        private final ContextHandler context;
        private final Handler app;
        private final AtomicInteger held = new AtomicInteger();
        private final Set<QueuedRequest> waiting = new LinkedHashSet<>();
        private final Overload overload = new Overload();

        Share(ContextHandler context, Handler app) {
            this.context = context;
            this.app = app;
        }

        boolean handle(Request request, Response response, Callback callback) throws Exception {
            if (tryTake()) {
                return run(request, response, callback);
            }
            request.addIdleTimeoutListener(timeout -> false);
            if (!enqueue(this, new QueuedRequest(request, response, callback, this::runLate))) {
                refuse(response, callback);
            }
            return true;
        }

        /** Asynchronous tasks and WebSocket messages cannot be made to wait, but they use up the share. */
        @Override
        public void enterScope(Context scope, Request request) {
            if (DEPTH.get()[0]++ == 0) {
                held.incrementAndGet();
                free.decrementAndGet();
            }
        }

        @Override
        public void exitScope(Context scope, Request request) {
            if (--DEPTH.get()[0] == 0) {
                release();
            }
        }

        private boolean run(Request request, Response response, Callback callback) throws Exception {
            int[] depth = DEPTH.get();
            depth[0]++;
            try {
                return app.handle(request, response, callback);
            } finally {
                depth[0]--;
                release();
            }
        }

        private void runLate(QueuedRequest waiter) {
            try {
                if (!run(waiter.request(), waiter.response(), waiter.callback())) {
                    int status = context.isRunning() ? HttpStatus.NOT_FOUND_404 : HttpStatus.SERVICE_UNAVAILABLE_503;
                    Response.writeError(waiter.request(), waiter.response(), waiter.callback(), status);
                }
            } catch (Throwable failure) {
                waiter.callback().failed(failure);
            }
        }

        /** A generation may always have one thread. */
        private boolean tryTake() {
            int before = held.getAndIncrement();
            if (before < GREED * free.getAndDecrement() || before == 0) {
                return true;
            }
            held.decrementAndGet();
            free.incrementAndGet();
            return false;
        }

        private void release() {
            held.decrementAndGet();
            free.incrementAndGet();
            if (anyStarved) {
                resume();
            }
        }

        private void refuse(Response response, Callback callback) {
            overload.refuse(
                    response,
                    callback,
                    "The app at " + context.getContextPath() + " is using all the threads that it may.",
                    "A thread dump shows what they wait for. Raise threads if this load is expected.");
        }
    }
}
