package dev.berth.tool.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.tool.dev.project.ErrorReport;
import jakarta.servlet.RequestDispatcher;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * A request to the app with its response. Nothing is cached, a page gets the script that reloads it, and the page for an
 * uncaught exception is replaced by one that shows its source, or by text where the client does not ask for HTML.
 */
final class DevExchange extends Request.Wrapper {
    final Response response;
    private final Turns.State state;
    private final boolean isNavigation;
    private final HttpFields headers;
    private volatile @Nullable ErrorReport uncaught;

    DevExchange(Request request, Response original, Turns.State state) {
        super(request);
        this.state = state;
        // Neither a script's request for a fragment nor a command-line client gets the script.
        isNavigation =
                String.valueOf(request.getHeaders().get(HttpHeader.ACCEPT)).startsWith("text/html")
                        && Objects.toString(request.getHeaders().get("Sec-Fetch-Mode"), "navigate")
                                .equals("navigate")
                        && !request.getHeaders().contains("X-Requested-With");
        // The script cannot be added to a page that the app has compressed.
        headers = isNavigation
                ? HttpFields.build(request.getHeaders())
                        .remove(HttpHeader.ACCEPT_ENCODING)
                        .asImmutable()
                : request.getHeaders();
        response = new PageResponse(original);
    }

    boolean acceptsHtml() {
        return String.valueOf(headers.get(HttpHeader.ACCEPT)).contains("text/html");
    }

    @Override
    public HttpFields getHeaders() {
        return headers;
    }

    /** Frameworks such as Spring Boot catch an exception themselves, and set the same attribute for their error page. */
    @Override
    public Object setAttribute(String name, Object value) {
        if (value instanceof Throwable thrown
                && (name.equals(RequestDispatcher.ERROR_EXCEPTION) || name.equals(ErrorHandler.ERROR_EXCEPTION))
                && uncaught == null) {
            String title = String.valueOf(ExceptionUtils.getRootCause(thrown))
                    .lines()
                    .findFirst()
                    .orElse("");
            uncaught = new SourceLookup(state.sourceRoots).report(title, "", ExceptionUtils.getStackTrace(thrown));
        }
        return super.setAttribute(name, value);
    }

    private final class PageResponse extends Response.Wrapper {
        private boolean hasBegun;
        private boolean isReplaced;

        /** What follows the app's own content, or takes its place. */
        private ByteBuffer ending = BufferUtil.EMPTY_BUFFER;

        PageResponse(Response original) {
            super(DevExchange.this, original);
        }

        @Override
        public void write(boolean last, @Nullable ByteBuffer content, Callback callback) {
            if (!hasBegun) {
                hasBegun = true;
                begin(getWrapped().getHeaders());
            }
            if (isReplaced && content != null) {
                content.position(content.limit());
            }
            if (last && ending.hasRemaining()) {
                super.write(false, content, Callback.from(() -> super.write(true, ending, callback), callback::failed));
            } else {
                super.write(last, content, callback);
            }
        }

        private void begin(HttpFields.Mutable fields) {
            fields.put(HttpHeader.CACHE_CONTROL, "no-store");
            ErrorReport error = uncaught;
            isReplaced = error != null && getStatus() >= 500 && (acceptsHtml() || isHtml(fields));
            String added = "";
            if (error != null && isReplaced) {
                added = acceptsHtml() ? ErrorPage.of(error) : error.text();
                fields.put(HttpHeader.CONTENT_TYPE, (acceptsHtml() ? "text/html" : "text/plain") + ";charset=utf-8");
                fields.remove(HttpHeader.CONTENT_ENCODING);
                fields.remove("Content-Security-Policy");
            }
            if (isNavigation && isHtml(fields) && isWholePage(fields)) {
                added += "\n<script src=\"" + DevHandler.SCRIPT_PATH + "\" data-state=\"" + state.id
                        + "\" data-posted=\"" + !getMethod().equals("GET") + "\"></script>";
            }
            if (!added.isEmpty()) {
                ending = UTF_8.encode(added);
                fields.remove(HttpHeader.CONTENT_LENGTH);
            }
        }

        private boolean isWholePage(HttpFields fields) {
            return !Set.of(HttpStatus.NO_CONTENT_204, HttpStatus.PARTIAL_CONTENT_206, HttpStatus.NOT_MODIFIED_304)
                            .contains(getStatus())
                    && !fields.contains(HttpHeader.CONTENT_ENCODING)
                    && !fields.contains("Content-Disposition");
        }

        /** In UTF-16, the script's bytes would not be its text. */
        private static boolean isHtml(HttpFields fields) {
            return String.valueOf(fields.get(HttpHeader.CONTENT_TYPE)).matches("(?i)text/html(?!.*utf-16).*");
        }
    }
}
