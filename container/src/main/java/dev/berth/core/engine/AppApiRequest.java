package dev.berth.core.engine;

import jakarta.servlet.MultipartConfigElement;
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
import java.nio.file.Path;
import java.util.Collection;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.eclipse.jetty.ee11.servlet.ServletApiRequest;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Fields;
import org.jspecify.annotations.Nullable;

/** The {@code HttpServletRequest} that an app sees, where Berth departs from Jetty's. */
final class AppApiRequest extends ServletApiRequest {
    private static final Pattern TOO_LARGE = Pattern.compile("(?i)exceed|too many|too large|larger than");

    private final AppRequest request;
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
        return withoutBrackets(super.getRemoteAddr());
    }

    @Override
    public @Nullable String getRemoteHost() {
        return getRemoteAddr();
    }

    @Override
    public @Nullable String getLocalAddr() {
        return withoutBrackets(super.getLocalAddr());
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

    /** Jetty wraps every failure alike, and apps tell an upload that is too large by its IllegalStateException. */
    @Override
    public Collection<Part> getParts() throws IOException, ServletException {
        resolveUploadLocation();
        try {
            return super.getParts();
        } catch (ServletException failure) {
            Throwable root = ExceptionUtils.getRootCause(failure);
            String why = String.valueOf(root.getMessage());
            if (root instanceof IllegalStateException && TOO_LARGE.matcher(why).find()) {
                throw new HttpException.IllegalStateException(413, "The upload exceeds a size limit: " + why, root);
            }
            if (why.startsWith("No multipart configuration")) {
                throw new IllegalStateException("The servlet has no multipart configuration", root);
            }
            throw failure;
        }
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

    /** The specification has a relative location begin in the temporary folder, and Jetty in the working directory. */
    private void resolveUploadLocation() {
        String key = ServletContextRequest.MULTIPART_CONFIG_ELEMENT;
        if (getAttribute(key) instanceof MultipartConfigElement config) {
            Path location = request.getContext().getTempDirectory().toPath().resolve(config.getLocation());
            getRequest()
                    .setAttribute(
                            key,
                            new MultipartConfigElement(
                                    location.toString(),
                                    config.getMaxFileSize(),
                                    config.getMaxRequestSize(),
                                    config.getFileSizeThreshold()));
        }
    }

    private static @Nullable String withoutBrackets(@Nullable String address) {
        return address != null && address.startsWith("[") && address.endsWith("]")
                ? address.substring(1, address.length() - 1)
                : address;
    }
}
