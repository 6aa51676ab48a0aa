package dev.berth.feature.sessions;

import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.QuietException;

/** Fails a request with 503 rather than go on with a wrong session. The message is for the app's user. */
final class SessionUnavailable extends HttpException.RuntimeException implements QuietException {
    SessionUnavailable(String message) {
        super(HttpStatus.SERVICE_UNAVAILABLE_503, message);
    }
}
