package dev.berth.engine;

import java.io.IOException;
import org.eclipse.jetty.ee11.servlet.ServletApiResponse;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.ee11.servlet.ServletContextResponse;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/** A response whose redirects are absolute, as the specification has them and Jetty does not. */
final class AppResponse extends ServletContextResponse {
    AppResponse(ServletContextRequest request, Response response) {
        super(request.getServletChannel(), request, response);
    }

    @Override
    protected ServletApiResponse newServletApiResponse() {
        return new ServletApiResponse(this) {
            @Override
            public void sendRedirect(int status, String location) throws IOException {
                super.sendRedirect(status, absolute(location));
            }

            @Override
            public void sendRedirect(String location, int status, boolean clear) throws IOException {
                super.sendRedirect(absolute(location), status, clear);
            }
        };
    }

    private @Nullable String absolute(@Nullable String location) {
        Request request = getRequest();
        if (location == null || URIUtil.hasScheme(location) || isProxied(request)) {
            return location;
        }
        String scheme = request.getHttpURI().getScheme();
        if (location.startsWith("//")) {
            return scheme + ":" + location;
        }
        return URIUtil.newURI(scheme, Request.getServerName(request), Request.getServerPort(request))
                + Response.toRedirectURI(request, location);
    }

    /** Behind a proxy Berth may not know its public address, and could send a browser from HTTPS to HTTP. */
    private static boolean isProxied(Request request) {
        for (HttpField field : request.getHeaders()) {
            String name = field.getLowerCaseName();
            if (name.startsWith("x-forwarded-") || name.equals("forwarded") || name.equals("x-real-ip")) {
                return true;
            }
        }
        return false;
    }
}
