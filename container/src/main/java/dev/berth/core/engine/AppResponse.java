package dev.berth.core.engine;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.eclipse.jetty.ee11.servlet.ServletApiResponse;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.ee11.servlet.ServletContextResponse;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** A response whose redirects follow {@link Redirects}, and whose writer takes UTF-8 for HTML. */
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
     * Jetty gives an answer that is written at once the length of what was written. In a 304 that header must be the
     * length of the stored body or absent (RFC 9110, section 8.6), so its head is sent first.
     */
    @Override
    public void write(boolean last, @Nullable ByteBuffer content, Callback callback) {
        if (last && getStatus() == HttpStatus.NOT_MODIFIED_304 && !isCommitted()) {
            Runnable end = () -> super.write(true, BufferUtil.EMPTY_BUFFER, callback);
            super.write(false, content, Callback.from(callback.getInvocationType(), end, callback::failed));
        } else {
            super.write(last, content, callback);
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
