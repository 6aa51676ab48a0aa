package dev.berth.feature.websocket;

import dev.berth.core.engine.AppRequest;
import dev.berth.core.engine.CanonicalUriRequest;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.EnumSet;
import java.util.stream.Stream;
import org.eclipse.jetty.ee11.servlet.FilterHolder;
import org.eclipse.jetty.ee11.servlet.FilterMapping;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.ee11.servlet.ServletHandler;
import org.eclipse.jetty.ee11.websocket.servlet.WebSocketUpgradeFilter;

/**
 * Accepts a WebSocket handshake only after the app's URL-mapped filters have run. Jetty's own filter runs first, so the
 * app's filters would have no chance to refuse the handshake.
 */
final class HandshakeFilter extends WebSocketUpgradeFilter {
    /** Jetty adds no filter of its own where it finds one of this name. */
    private static final String NAME = WebSocketUpgradeFilter.class.getName();

    private HandshakeFilter() {}

    static void addTo(ServletHandler handler) {
        FilterHolder holder = new FilterHolder(new HandshakeFilter());
        holder.setName(NAME);
        holder.setAsyncSupported(true);
        handler.addFilter(holder);
    }

    /** Call this once the app has mapped all its filters. */
    static void mapLast(ServletHandler handler) {
        FilterMapping mapping = new FilterMapping();
        mapping.setFilterName(NAME);
        mapping.setPathSpec("/*");
        mapping.setDispatcherTypes(EnumSet.of(DispatcherType.REQUEST));
        handler.setFilterMappings(Stream.concat(Stream.of(handler.getFilterMappings()), Stream.of(mapping))
                .toArray(FilterMapping[]::new));
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (AppRequest.isHandshake(ServletContextRequest.getServletContextRequest(request))) {
            FilterChain withOriginal = (unused, same) -> chain.doFilter(request, response);
            super.doFilter(CanonicalUriRequest.of((HttpServletRequest) request), response, withOriginal);
        } else {
            chain.doFilter(request, response);
        }
    }
}
