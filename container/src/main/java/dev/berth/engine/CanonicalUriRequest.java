package dev.berth.engine;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import org.eclipse.jetty.util.URIUtil;

/**
 * Jetty finds static files and WebSocket endpoints by a request's URI. This request's URI is that of the path which the
 * guards have seen, also where the original is a folder's or has been rewritten by a filter.
 */
final class CanonicalUriRequest extends HttpServletRequestWrapper {
    private final String contextPath;

    private CanonicalUriRequest(HttpServletRequest request, String contextPath) {
        super(request);
        this.contextPath = contextPath;
    }

    /** The request itself where its URI is right already, since Jetty is quicker with one that is not wrapped. */
    static HttpServletRequest of(HttpServletRequest request) {
        String contextPath = request.getServletContext().getContextPath();
        String uri = request.getRequestURI();
        boolean isRight = request.getContextPath().equals(contextPath)
                && uri.startsWith(contextPath)
                && URIUtil.decodePath(uri.substring(contextPath.length())).equals(Dispatchers.pathOf(request));
        return isRight ? request : new CanonicalUriRequest(request, contextPath);
    }

    @Override
    public String getContextPath() {
        return contextPath;
    }

    @Override
    public String getRequestURI() {
        return contextPath + URIUtil.encodePath(Dispatchers.pathOf(this));
    }
}
