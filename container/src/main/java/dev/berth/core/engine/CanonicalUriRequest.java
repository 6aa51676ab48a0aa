package dev.berth.core.engine;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import org.eclipse.jetty.util.URIUtil;

/**
 * A request whose URI is made from its servlet path and path info. Jetty's file servlet and WebSocket filter go by the
 * URI, which differs from those for a welcome file, or where a filter has rewritten it.
 */
public final class CanonicalUriRequest extends HttpServletRequestWrapper {
    private final String contextPath;

    private CanonicalUriRequest(HttpServletRequest request, String contextPath) {
        super(request);
        this.contextPath = contextPath;
    }

    /** The request itself where its URI is right already, since Jetty is quicker with one that is not wrapped. */
    public static HttpServletRequest of(HttpServletRequest request) {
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
