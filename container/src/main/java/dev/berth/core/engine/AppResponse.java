package dev.berth.core.engine;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.eclipse.jetty.ee11.servlet.ServletApiResponse;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.ee11.servlet.ServletContextResponse;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * A response whose redirects follow {@link Redirects}, whose writer takes UTF-8 for HTML, and which has no body where
 * its status allows none.
 */
final class AppResponse extends ServletContextResponse {
    private static final String HTML_ENCODING = "utf-8";

    AppResponse(ServletContextRequest request, Response response) {
        super(request.getServletChannel(), request, response);
    }

    @Override
    protected ServletApiResponse newServletApiResponse() {
        return new ServletApiResponse(this) {
            @Override
            public PrintWriter getWriter() throws IOException {
                if (!isWritingOrStreaming() && isHtmlWithNoEncoding()) {
                    super.setCharacterEncoding(HTML_ENCODING);
                }
                return super.getWriter();
            }

            @Override
            public String getCharacterEncoding() {
                // Jetty has none for an image.
                return isHtmlWithNoEncoding()
                        ? HTML_ENCODING
                        : Objects.requireNonNullElse(super.getCharacterEncoding(), "ISO-8859-1");
            }

            /** A 304 is no error. As one it would lose the Vary and Cache-Control that the app has set. */
            @Override
            public void sendError(int status, @Nullable String message) throws IOException {
                if (status == SC_NOT_MODIFIED) {
                    resetBuffer();
                    setStatus(status);
                    flushBuffer();
                } else {
                    super.sendError(status, message);
                }
            }

            @Override
            public void sendRedirect(int status, String location) throws IOException {
                super.sendRedirect(status, locationOf(location));
            }

            @Override
            public void sendRedirect(String location, int status, boolean clear) throws IOException {
                super.sendRedirect(locationOf(location), status, clear);
            }
        };
    }

    /**
     * A 204 or a 304 has no body. Jetty would pass on what the app has written, even just a JSP's last newline, and
     * clients refuse such an answer.
     */
    @Override
    public void write(boolean last, @Nullable ByteBuffer content, Callback callback) {
        int status = getStatus();
        if (status != HttpStatus.NO_CONTENT_204 && status != HttpStatus.NOT_MODIFIED_304) {
            super.write(last, content, callback);
            return;
        }
        if (content != null) {
            // The caller takes a buffer with bytes left in it as not yet written.
            content.position(content.limit());
        }
        if (!isCommitted()) {
            getHeaders().remove(HttpHeader.CONTENT_LENGTH);
        }
        if (last && status == HttpStatus.NOT_MODIFIED_304 && !isCommitted()) {
            // Sends the headers first. In a single write Jetty would add Content-Length: 0, which a cache may take for
            // the length of the body that it has stored.
            Runnable end = () -> super.write(true, BufferUtil.EMPTY_BUFFER, callback);
            super.write(
                    false, BufferUtil.EMPTY_BUFFER, Callback.from(callback.getInvocationType(), end, callback::failed));
        } else {
            super.write(last, BufferUtil.EMPTY_BUFFER, callback);
        }
    }

    /** Apps written for Tomcat or Jetty rely on UTF-8 then, and ISO-8859-1 would turn most letters into "?". */
    private boolean isHtmlWithNoEncoding() {
        return "text/html".equalsIgnoreCase(getContentType())
                && getRawCharacterEncoding() == null
                && getServletContextRequest().getServletContextHandler().getDefaultResponseCharacterEncoding() == null;
    }

    private @Nullable String locationOf(@Nullable String target) {
        return target == null ? null : Redirects.location(getRequest(), target);
    }
}
