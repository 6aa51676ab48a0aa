package dev.berth.core.engine;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import org.eclipse.jetty.ee11.servlet.Dispatcher;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/** Makes the dispatcher for a forward, include, error page or async dispatch, by the rule for a request's path. */
public final class Dispatchers {
    private Dispatchers() {}

    /**
     * @param target an encoded path within the app, with or without a query
     * @throws IllegalArgumentException where {@link CanonicalPath} refuses the path
     */
    static Dispatcher to(AppContext context, String target) {
        String[] pathAndQuery = target.split("#", 2)[0].split("\\?", 2);
        String path = CanonicalPath.normalize(pathAndQuery[0]);
        HttpURI uri = HttpURI.build()
                .path(context.getRequestContextPath() + path)
                .query(pathAndQuery.length == 2 ? pathAndQuery[1] : null);
        return new Dispatcher(context, uri, WelcomeFiles.resolve(context, CanonicalPath.decode(path)));
    }

    /** Resolves a relative target. Jetty would put the request's decoded path before it, to be decoded again. */
    static @Nullable String absolute(HttpServletRequest request, @Nullable String target) {
        if (target == null || target.startsWith("/")) {
            return target;
        }
        String path = pathBeingServed(request);
        return URIUtil.encodePath(path.substring(0, path.lastIndexOf('/') + 1)) + target;
    }

    /** Like {@link #pathOf}, except that during an include it is the included path. */
    public static String pathBeingServed(HttpServletRequest request) {
        return request.getDispatcherType() == DispatcherType.INCLUDE
                        && request.getAttribute(RequestDispatcher.INCLUDE_SERVLET_PATH) instanceof String servletPath
                ? URIUtil.addPaths(servletPath, (String) request.getAttribute(RequestDispatcher.INCLUDE_PATH_INFO))
                : pathOf(request);
    }

    /** The decoded path within the app. */
    public static String pathOf(HttpServletRequest request) {
        return URIUtil.addPaths(request.getServletPath(), request.getPathInfo());
    }
}
