package dev.berth.core.engine;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.stream.Stream;
import org.eclipse.jetty.ee11.servlet.FilterMapping;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.ee11.servlet.ServletHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.ee11.servlet.Source;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/** Chooses filters by the same decoded path as the servlet. Jetty would match a request's encoded one. */
final class AppServletHandler extends ServletHandler {
    @Override
    public ServletHolder newServletHolder(Source source) {
        return new RetryingHolder(source);
    }

    /** Call this once the app has added all its filters. */
    void addDecodedFilterPatterns() {
        for (FilterMapping mapping : getFilterMappings()) {
            if (mapping.getPathSpecs() != null) {
                mapping.setPathSpecs(Stream.of(mapping.getPathSpecs())
                        .flatMap(UrlPatterns::literalAndDecoded)
                        .toArray(String[]::new));
            }
        }
    }

    @Override
    protected FilterChain getFilterChain(HttpServletRequest request, @Nullable String path, ServletHolder servlet) {
        if (request.getDispatcherType() == DispatcherType.REQUEST) {
            String decoded =
                    ServletContextRequest.getServletContextRequest(request).getDecodedPathInContext();
            return super.getFilterChain(request, decoded, servlet);
        }
        FilterChain chain = super.getFilterChain(request, path, servlet);
        String base = Dispatchers.pathOf(request);
        return URIUtil.encodePath(base).equals(base)
                ? chain
                : (unused, response) -> chain.doFilter(new WithRelativeDispatch(request), response);
    }

    /** The requests that Jetty makes for a dispatch cannot be subclassed, so they are wrapped where it matters. */
    private static final class WithRelativeDispatch extends HttpServletRequestWrapper {
        WithRelativeDispatch(HttpServletRequest request) {
            super(request);
        }

        @Override
        public @Nullable RequestDispatcher getRequestDispatcher(@Nullable String target) {
            return super.getRequestDispatcher(Dispatchers.absolute(this, target));
        }
    }
}
