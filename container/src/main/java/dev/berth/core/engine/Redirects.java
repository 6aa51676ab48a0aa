package dev.berth.core.engine;

import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ContextHandler.ScopedContext;
import org.eclipse.jetty.util.URIUtil;

/** The one rule for whether a redirect is absolute, as the specification has it and Jetty does not. */
public final class Redirects {
    private static final Pattern NOT_IN_A_URL = Pattern.compile("[^!-~]+");

    private Redirects() {}

    /** Encodes the spaces and accents of a URL that Jetty has put together, and leaves its escapes as they are. */
    public static String toAscii(String url) {
        return NOT_IN_A_URL.matcher(url).replaceAll(text -> URIUtil.encodePath(text.group()));
    }

    /** The {@code Location} that leads this request to the target. */
    public static String location(Request request, String target) {
        if (URIUtil.hasScheme(target) || wantsRelative(request) || isProxied(request)) {
            return target;
        }
        String scheme = request.getHttpURI().getScheme();
        if (target.startsWith("//")) {
            return scheme + ":" + target;
        }
        return URIUtil.newURI(scheme, Request.getServerName(request), Request.getServerPort(request))
                + Response.toRedirectURI(request, target);
    }

    private static boolean wantsRelative(Request request) {
        return request.getContext() instanceof ScopedContext scope
                && scope.getContextHandler() instanceof AppContext app
                && app.relativeRedirects;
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
