package dev.berth.core.engine;

import dev.berth.core.config.Faults;
import dev.berth.core.config.Log;
import java.util.function.BiConsumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.eclipse.jetty.io.QuietException;
import org.eclipse.jetty.server.Request;

/** Gets the exceptions that an app lets out of its requests. Jetty's own log of them is turned off. */
public final class UncaughtErrors {
    private BiConsumer<Request, Throwable> listener =
            (request, failure) -> Log.error(request.getHttpURI().getCanonicalPath() + " failed", failure);

    private volatile boolean isCutOff;

    /** Berth is about to interrupt the requests that are left. What they throw then is not the app's error. */
    public void noteCutOff() {
        isCutOff = true;
    }

    /** Call this before the start. The listener takes the place of the log, and runs on the thread that failed. */
    public void setListener(BiConsumer<Request, Throwable> listener) {
        this.listener = listener;
    }

    /** It never throws, since Jetty has still to answer the request. */
    void report(Request request, Throwable failure) {
        try {
            // Jetty marks a bad request and a client that has gone away as quiet.
            if (!isCutOff && ExceptionUtils.stream(failure).noneMatch(QuietException.class::isInstance)) {
                listener.accept(request, failure);
            }
        } catch (RuntimeException | Error fault) {
            Faults.survive(fault);
        }
    }
}
