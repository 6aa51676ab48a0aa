package dev.berth.core.engine;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.IOException;
import java.util.stream.Stream;
import org.eclipse.jetty.ee11.servlet.FilterHolder;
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
        FilterChain found = super.getFilterChain(request, path, servlet);
        FilterChain chain = request.getDispatcherType() == DispatcherType.ERROR ? reportingFailure(found) : found;
        String base = Dispatchers.pathOf(request);
        return request.getDispatcherType() != DispatcherType.INCLUDE
                        && URIUtil.encodePath(base).equals(base)
                ? chain
                : (unused, response) -> chain.doFilter(new WithRelativeDispatch(request), response);
    }

    /** Jetty drops what an error page throws. */
    private FilterChain reportingFailure(FilterChain errorPage) {
        return (request, response) -> {
            try {
                errorPage.doFilter(request, response);
            } catch (IOException | ServletException | RuntimeException failure) {
                ((AppContext) getServletContextHandler())
                        .errors.report(ServletContextRequest.getServletContextRequest(request), failure);
                throw failure;
            }
        };
    }

    /** Jetty builds a chain from its end, and would run a filter once for each of its mappings that match. */
    @Override
    protected FilterChain newFilterChain(FilterHolder filter, FilterChain rest) {
        return new Link(filter, without(filter, rest));
    }

    private static FilterChain without(FilterHolder filter, FilterChain chain) {
        if (!(chain instanceof Link link)) {
            return chain;
        }
        return link.filter.equals(filter) ? link.next : new Link(link.filter, without(filter, link.next));
    }

    private record Link(FilterHolder filter, FilterChain next) implements FilterChain {
        @Override
        public void doFilter(ServletRequest request, ServletResponse response) throws IOException, ServletException {
            filter.doFilter(request, response, next);
        }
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
