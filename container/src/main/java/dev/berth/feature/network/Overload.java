package dev.berth.feature.network;

import dev.berth.core.config.Log;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Refuses requests with 503. Every client is told the reason, but it is logged at most once a minute. */
final class Overload {
    private final AtomicLong nextLogTime = new AtomicLong(System.nanoTime());

    void refuse(Response response, Callback callback, String what, String action) {
        long now = System.nanoTime();
        long logTime = nextLogTime.get();
        if (now - logTime >= 0 && nextLogTime.compareAndSet(logTime, now + TimeUnit.MINUTES.toNanos(1))) {
            Log.warn("requests are refused with 503. " + what, action);
        }
        response.setStatus(HttpStatus.SERVICE_UNAVAILABLE_503);
        response.getHeaders().put(HttpHeader.RETRY_AFTER, "5");
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain;charset=utf-8");
        Content.Sink.write(response, true, what + " Try again later.\n", callback);
    }
}
