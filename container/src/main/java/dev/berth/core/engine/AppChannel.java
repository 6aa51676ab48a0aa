package dev.berth.core.engine;

import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.eclipse.jetty.ee11.servlet.AsyncContextEvent;
import org.eclipse.jetty.ee11.servlet.Dispatcher;
import org.eclipse.jetty.ee11.servlet.ServletChannel;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.io.ByteBufferPool;
import org.eclipse.jetty.server.Components;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Attributes;
import org.eclipse.jetty.util.thread.Scheduler;
import org.eclipse.jetty.util.thread.ThreadPool;

/** Sends async dispatches through {@link Dispatchers}. Jetty's own channel would follow {@code %2e%2e} in their path. */
final class AppChannel extends ServletChannel {
    private static final String CACHE_KEY = ServletChannel.class.getName();

    private final AppContext context;

    private AppChannel(AppContext context, Request request) {
        super(context, request);
        this.context = context;
    }

    /** Jetty has no factory for channels, but takes the one in the cache of the request that this returns. */
    static Request provide(AppContext context, Request sent) {
        Request request = sent.getComponents().getCache() == Attributes.NULL ? new WithCache(sent) : sent;
        Attributes cache = request.getComponents().getCache();
        if (!(cache.getAttribute(CACHE_KEY) instanceof AppChannel last
                && last.context == context
                && !last.isAborted())) {
            cache.setAttribute(CACHE_KEY, new AppChannel(context, request));
        }
        return request;
    }

    /** Undoes the wrapping of {@link #provide}, since Jetty later needs the request's own components. */
    static Request withoutCache(Request request) {
        return request instanceof WithCache wrapper ? wrapper.getWrapped() : request;
    }

    @Override
    public void dispatchAsync() throws Exception {
        AsyncContextEvent event = getServletRequestState().getAsyncContextEvent();
        Dispatcher dispatcher = dispatcherFor(event);
        ServletContextRequest request = getServletContextRequest();
        try {
            context.requestInitialized(request, request.getServletApiRequest());
            dispatcher.async(event.getSuppliedRequest(), event.getSuppliedResponse());
        } finally {
            context.requestDestroyed(request, request.getServletApiRequest());
        }
    }

    /** Without a listener, Jetty would leave a request whose servlet throws after startAsync open until its timeout. */
    @Override
    protected void handleException(Throwable failure) {
        if (getServletRequestState().isAsyncStarted()) {
            getServletRequestState().addListener(new IdleListener());
        }
        context.errors.report(getServletContextRequest(), failure);
        // Jetty follows the causes to their end, and would never return where they form a circle.
        List<Throwable> causes = ExceptionUtils.getThrowableList(failure);
        boolean isCircle = causes.get(causes.size() - 1).getCause() != null;
        super.handleException(isCircle ? new ServletException(failure.toString()) : failure);
    }

    /** With no path given, the request goes back to the URI that it had when {@code startAsync} was called. */
    private Dispatcher dispatcherFor(AsyncContextEvent event) {
        try {
            if (event.getDispatchPath() != null) {
                return Dispatchers.to(context, event.getDispatchPath());
            }
            HttpURI uri = Objects.requireNonNullElse(
                    event.getBaseURI(), getServletContextRequest().getHttpURI());
            String path = withoutContextPath(uri.getPath(), event.getSuppliedRequest());
            return Dispatchers.to(context, uri.getQuery() == null ? path : path + "?" + uri.getQuery());
        } catch (IllegalArgumentException refused) {
            throw new HttpException.RuntimeException(
                    HttpStatus.BAD_REQUEST_400, "The dispatch path is refused", refused);
        }
    }

    /** An app's wrapper may have changed the context path, the URI or both, as filters for proxies do. */
    private String withoutContextPath(String path, ServletRequest supplied) {
        String ofWrapper = supplied instanceof HttpServletRequest http ? http.getContextPath() : "";
        int length = Stream.of(context.getRequestContextPath(), ofWrapper)
                .filter(prefix -> path.startsWith(prefix + "/"))
                .mapToInt(String::length)
                .max()
                .orElse(0);
        return path.substring(length);
    }

    private static final class IdleListener implements AsyncListener {
        @Override
        public void onComplete(AsyncEvent event) {}

        @Override
        public void onTimeout(AsyncEvent event) {}

        @Override
        public void onError(AsyncEvent event) {}

        @Override
        public void onStartAsync(AsyncEvent event) {}
    }

    /** A connection that closes after its one request has no cache of its own. */
    private static final class WithCache extends Request.Wrapper implements Components {
        private final Attributes cache = new Attributes.Mapped();

        WithCache(Request request) {
            super(request);
        }

        @Override
        public Components getComponents() {
            return this;
        }

        @Override
        public Attributes getCache() {
            return cache;
        }

        @Override
        public ByteBufferPool getByteBufferPool() {
            return super.getComponents().getByteBufferPool();
        }

        @Override
        public Scheduler getScheduler() {
            return super.getComponents().getScheduler();
        }

        @Override
        @SuppressWarnings("removal")
        public ThreadPool getThreadPool() {
            return super.getComponents().getThreadPool();
        }
    }
}
