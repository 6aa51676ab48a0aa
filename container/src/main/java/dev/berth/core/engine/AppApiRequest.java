package dev.berth.core.engine;

import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpUpgradeHandler;
import jakarta.servlet.http.Part;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UnsupportedEncodingException;
import java.util.Collection;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.eclipse.jetty.ee11.servlet.ServletApiRequest;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Fields;
import org.jspecify.annotations.Nullable;

/** The {@code HttpServletRequest} that an app sees, where Berth departs from Jetty's. */
final class AppApiRequest extends ServletApiRequest {
    private final AppRequest request;
    private @Nullable Uploads uploads;
    private boolean formRead;
    private boolean bodyTaken;
    private boolean authenticating;
    private Cookie @Nullable [] cookies;

    AppApiRequest(AppRequest request) {
        super(request);
        this.request = request;
    }

    @Override
    public @Nullable RequestDispatcher getRequestDispatcher(@Nullable String target) {
        if (authenticating && target != null) {
            authenticating = false;
            return super.getRequestDispatcher(target.substring(getContextPath().length()));
        }
        return super.getRequestDispatcher(Dispatchers.absolute(this, target));
    }

    /** Jetty forwards to a login page under WEB-INF by a path that begins with the context path. */
    @Override
    public boolean authenticate(HttpServletResponse response) throws IOException, ServletException {
        authenticating = true;
        try {
            return super.authenticate(response);
        } finally {
            authenticating = false;
        }
    }

    @Override
    public Cookie @Nullable [] getCookies() {
        if (cookies == null) {
            cookies = Cookies.of(getRequest()).stream()
                    .map(cookie -> new Cookie(cookie.getName(), cookie.getValue()))
                    .toArray(Cookie[]::new);
        }
        return cookies.length == 0 ? null : cookies;
    }

    /** Jetty puts an IPv6 address in brackets. */
    @Override
    public @Nullable String getRemoteAddr() {
        return StringUtils.strip(super.getRemoteAddr(), "[]");
    }

    @Override
    public @Nullable String getRemoteHost() {
        return getRemoteAddr();
    }

    @Override
    public @Nullable String getLocalAddr() {
        return StringUtils.strip(super.getLocalAddr(), "[]");
    }

    /** Tomcat's RemoteIpFilter leaves this to the container, and tells it through an attribute. */
    @Override
    public boolean isSecure() {
        return getAttribute("org.apache.catalina.filters.RemoteIpFilter.secure") instanceof Boolean secure
                ? secure
                : super.isSecure();
    }

    /** Jetty's message for an error page begins with the class of the exception. */
    @Override
    public @Nullable Object getAttribute(String name) {
        Object value = super.getAttribute(name);
        if (ErrorHandler.ERROR_MESSAGE.equals(name)
                && value instanceof String message
                && super.getAttribute(ErrorHandler.ERROR_EXCEPTION) != null) {
            return message.replaceFirst("^(\\w+\\.)+[\\w$]+(: |$)", "");
        }
        return value;
    }

    @Override
    public void setCharacterEncoding(@Nullable String encoding) throws UnsupportedEncodingException {
        if (encoding != null) {
            super.setCharacterEncoding(encoding);
        }
    }

    @Override
    public ServletInputStream getInputStream() throws IOException {
        bodyTaken = true;
        return super.getInputStream();
    }

    /** Jetty's reader ignores the app's {@code request-character-encoding}. */
    @Override
    public BufferedReader getReader() throws IOException {
        setCharacterEncoding(getCharacterEncoding());
        return super.getReader();
    }

    @Override
    public Fields getParameters() {
        try {
            if (!formRead) {
                formRead = true;
                Forms.read(request, getCharacterEncoding(), bodyTaken);
            }
            return super.getParameters();
        } catch (IllegalArgumentException | IllegalStateException | CompletionException e) {
            throw Forms.withStatus(e);
        }
    }

    @Override
    public Collection<Part> getParts() throws IOException, ServletException {
        if (uploads == null) {
            uploads = new Uploads(request, super::getParts);
        }
        return uploads.parts();
    }

    @Override
    public @Nullable Part getPart(String name) throws IOException, ServletException {
        return getParts().stream()
                .filter(part -> Objects.equals(part.getName(), name))
                .findFirst()
                .orElse(null);
    }

    /** Jetty has noted the end of the request's empty body by now, and would give that to the handler as its input. */
    @Override
    public <T extends HttpUpgradeHandler> T upgrade(Class<T> type) throws IOException, ServletException {
        T handler = super.upgrade(type);
        try {
            Object connection = request.getConnectionMetaData().getConnection();
            Object stream = ((AtomicReference<?>) FieldUtils.readField(connection, "_stream", true)).get();
            if (Content.Chunk.EOF.equals(FieldUtils.readField(stream, "_chunk", true))) {
                FieldUtils.writeField(stream, "_chunk", null, true);
            }
        } catch (IllegalAccessException e) {
            throw new ServletException(e);
        }
        return handler;
    }
}
