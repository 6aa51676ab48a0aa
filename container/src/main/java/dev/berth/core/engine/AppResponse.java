package dev.berth.core.engine;

import java.io.IOException;
import org.eclipse.jetty.ee11.servlet.ServletApiResponse;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.ee11.servlet.ServletContextResponse;
import org.eclipse.jetty.server.Response;
import org.jspecify.annotations.Nullable;

/** A response whose redirects follow {@link Redirects}. */
final class AppResponse extends ServletContextResponse {
    AppResponse(ServletContextRequest request, Response response) {
        super(request.getServletChannel(), request, response);
    }

    @Override
    protected ServletApiResponse newServletApiResponse() {
        return new ServletApiResponse(this) {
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

    private @Nullable String locationOf(@Nullable String target) {
        return target == null ? null : Redirects.location(getRequest(), target);
    }
}
