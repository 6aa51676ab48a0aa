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
import org.eclipse.jetty.util.thread.Scheduler;

/**
 * Keeps one generation from using up the server's threads. A generation may use at most three times as many threads as
 * are still free. For example, of 100 threads, a generation whose requests all block gets 75. That leaves 25 for the
 * others, including the generation that replaces it, and a second one that blocks gets 19 of those.
 *
 * <p>Requests over the limit wait in a queue, without a thread. Jetty's QoSHandler does not fit, because it counts
 * requests and not threads, so it would treat a hundred idle event streams as an overload.
 */
final class ThreadShares {
    private static final int MAX_USED_PER_FREE_THREAD = 3;
    private static final int MAX_WAITING = 4096;

    /** How many nested calls into apps this thread is in. Only the outermost one counts as using a thread. */
    private static final ThreadLocal<int[]> NESTING_DEPTH = ThreadLocal.withInitial(() -> new int[1]);

    private final Server server;
    private final Duration queueTime;
    private final AtomicInteger freeThreads;
    private final Set<Share> sharesWithQueue = new LinkedHashSet<>();
    private volatile boolean anyQueued;

    ThreadShares(Server server, int threads, Duration queueTime) {
        this.server = server;
        this.queueTime = queueTime;
        // The remaining threads are reserved for accepting connections, running selectors and sending 503s.
        freeThreads = new AtomicInteger(threads - threads / 10 - 2);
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

    private synchronized void resumeQueued() {
        sharesWithQueue.removeIf(share -> {
            while (!share.waiting.isEmpty() && share.tryAcquire()) {
                QueuedRequest first = share.waiting.iterator().next();
                share.waiting.remove(first);
                share.resume(first);
            }
            return share.waiting.isEmpty();
        });
        anyQueued = !sharesWithQueue.isEmpty();
    }

    private synchronized boolean enqueue(Share share, QueuedRequest queued) {
        if (share.waiting.size() >= MAX_WAITING) {
            return false;
        }
        share.waiting.add(queued);
        sharesWithQueue.add(share);
        anyQueued = true;
        queued.timeout = server.getScheduler().schedule(() -> expire(share, queued), queueTime);
        resumeQueued();
        return true;
    }

    private synchronized void expire(Share share, QueuedRequest queued) {
        if (share.waiting.remove(queued)) {
            server.getThreadPool().execute(() -> share.refuse(queued.response, queued.callback));
            resumeQueued();
        }
    }

    /** A request that waits for a thread. */
    private static final class QueuedRequest {
        final Request request;
        final Response response;
        final Callback callback;
        Scheduler.Task timeout = () -> false;

        QueuedRequest(Request request, Response response, Callback callback) {
            this.request = request;
            this.response = response;
            this.callback = callback;
        }
    }

    /** The threads that one generation is using, and its queue of waiting requests. */
    private final class Share implements ContextHandler.ContextScopeListener {
        private final ContextHandler context;
        private final Handler app;
        private final AtomicInteger usedThreads = new AtomicInteger();
        private final Set<QueuedRequest> waiting = new LinkedHashSet<>();
        private final Overload overload = new Overload();

        Share(ContextHandler context, Handler app) {
            this.context = context;
            this.app = app;
        }

        boolean handle(Request request, Response response, Callback callback) throws Exception {
            if (tryAcquire()) {
                return run(request, response, callback);
            }
            request.addIdleTimeoutListener(timeout -> false);
            if (!enqueue(this, new QueuedRequest(request, response, callback))) {
                refuse(response, callback);
            }
            return true;
        }

        /** Asynchronous tasks and WebSocket messages cannot be queued, but their threads count against the limit. */
        @Override
        public void enterScope(Context scope, Request request) {
            if (NESTING_DEPTH.get()[0]++ == 0) {
                usedThreads.incrementAndGet();
                freeThreads.decrementAndGet();
            }
        }

        @Override
        public void exitScope(Context scope, Request request) {
            if (--NESTING_DEPTH.get()[0] == 0) {
                release();
            }
        }

        private boolean run(Request request, Response response, Callback callback) throws Exception {
            int[] depth = NESTING_DEPTH.get();
            depth[0]++;
            try {
                return app.handle(request, response, callback);
            } finally {
                depth[0]--;
                release();
            }
        }

        private void resume(QueuedRequest queued) {
            queued.timeout.cancel();
            queued.request.getComponents().getExecutor().execute(() -> runQueued(queued));
        }

        private void runQueued(QueuedRequest queued) {
            try {
                if (!run(queued.request, queued.response, queued.callback)) {
                    int status = context.isRunning() ? HttpStatus.NOT_FOUND_404 : HttpStatus.SERVICE_UNAVAILABLE_503;
                    Response.writeError(queued.request, queued.response, queued.callback, status);
                }
            } catch (Throwable failure) {
                queued.callback.failed(failure);
            }
        }

        /** A generation may always have one thread. */
        private boolean tryAcquire() {
            int before = usedThreads.getAndIncrement();
            if (before < MAX_USED_PER_FREE_THREAD * freeThreads.getAndDecrement() || before == 0) {
                return true;
            }
            usedThreads.decrementAndGet();
            freeThreads.incrementAndGet();
            return false;
        }

        private void release() {
            usedThreads.decrementAndGet();
            freeThreads.incrementAndGet();
            if (anyQueued) {
                resumeQueued();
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
