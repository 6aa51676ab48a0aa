package dev.berth.feature.network;

import java.time.Duration;
import java.util.function.Consumer;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Scheduler;

/** A request that waits for a thread. */
final class QueuedRequest {
    final Request request;
    final Response response;
    final Callback callback;
    private final Consumer<QueuedRequest> handler;
    private Scheduler.Task timeoutTask = () -> false;

    QueuedRequest(Request request, Response response, Callback callback, Consumer<QueuedRequest> handler) {
        this.request = request;
        this.response = response;
        this.callback = callback;
        this.handler = handler;
    }

    void expireAfter(Scheduler scheduler, Duration time, Runnable expire) {
        timeoutTask = scheduler.schedule(expire, time);
    }

    void resume() {
        timeoutTask.cancel();
        request.getComponents().getExecutor().execute(() -> handler.accept(this));
    }
}
