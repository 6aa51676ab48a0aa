package dev.berth.core.engine;

import java.io.IOException;
import java.io.Writer;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.eclipse.jetty.ee11.servlet.ErrorPageErrorHandler;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** Berth's own error pages show the status and what the app chose to say: no exception, trace or server name. */
final class ErrorPages {
    private ErrorPages() {}

    /** An exception's message can hold a query, a path or a page's source. The log has it. */
    private static String safeMessage(Request request, int status, String message, @Nullable Throwable cause) {
        for (Throwable each : ExceptionUtils.getThrowableList(cause)) {
            if (each instanceof HttpException refused && refused.getCode() == status && refused.getReason() != null) {
                return status == HttpStatus.BAD_REQUEST_400 && quotesCookie(refused.getReason(), request)
                        ? HttpStatus.getMessage(status)
                        : refused.getReason();
            }
        }
        return cause == null ? message : HttpStatus.getMessage(status);
    }

    /** Jetty's reasons for a bad request quote what was bad, and a script could so read an HttpOnly cookie. */
    private static boolean quotesCookie(String reason, Request request) {
        // Not by Jetty's cookie parser, whose failure may be the very error.
        return request.getHeaders().getValuesList(HttpHeader.COOKIE).stream()
                .flatMap(header -> Stream.of(header.split("[;,=\"\\s]+")))
                .anyMatch(part -> !part.isEmpty() && reason.contains(part));
    }

    /** For requests that reach no app. */
    static final class OfServer extends ErrorHandler {
        @Override
        protected void generateResponse(
                Request request, Response response, int status, String message, Throwable cause, Callback callback)
                throws IOException {
            super.generateResponse(
                    request, response, status, safeMessage(request, status, message, cause), null, callback);
        }

        @Override
        protected void writeErrorHtmlBody(Request request, Writer out, int status, String message, Throwable cause)
                throws IOException {
            writeErrorHtmlMessage(
                    request, out, status, message, null, request.getHttpURI().getPath());
        }
    }

    /** For errors that the app has no page for. */
    static final class OfApp extends ErrorPageErrorHandler {
        OfApp() {
            setShowStacks(false);
            setShowOrigin(false);
        }

        /** Jetty would skip the app's error pages for PUT, DELETE and the like. */
        @Override
        public boolean errorPageForMethod(String method) {
            return true;
        }

        @Override
        protected void generateResponse(
                Request request, Response response, int status, String message, Throwable cause, Callback callback)
                throws IOException {
            super.generateResponse(
                    request, response, status, safeMessage(request, status, message, cause), null, callback);
        }

        @Override
        protected void writeErrorHtmlBody(Request request, Writer out, int status, String message, Throwable cause)
                throws IOException {
            writeErrorHtmlMessage(
                    request, out, status, message, null, request.getHttpURI().getPath());
        }
    }
}
