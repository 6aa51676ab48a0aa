package dev.berth.core.routing;

import dev.berth.core.config.AppName;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.NanoTime;
import org.jspecify.annotations.Nullable;

/** Gives each request to the app with the longest path that fits it. */
public final class Router extends Handler.Abstract {
    private final Map<String, Route> routes = new ConcurrentHashMap<>();
    private final IdleConnections connections;
    private volatile RequestObserver observer = (app, status, nanos) -> {};
    private volatile int longestPath;

    Router(IdleConnections connections) {
        this.connections = connections;
    }

    public synchronized void add(Route route) {
        String path = AppName.path(route.app());
        longestPath = Math.max(longestPath, path.length());
        routes.put(path, route);
    }

    public void remove(Route route) {
        routes.remove(AppName.path(route.app()), route);
        route.refuse();
    }

    public void observe(RequestObserver observer) {
        this.observer = observer;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        Route route = find(request.getHttpURI().getDecodedPath());
        return route != null && handle(route, request, response, callback);
    }

    private @Nullable Route find(@Nullable String path) {
        if (path == null) {
            return null;
        }
        int end = path.length() <= longestPath ? path.length() : path.lastIndexOf('/', longestPath);
        for (; end > 0; end = path.lastIndexOf('/', end - 1)) {
            Route route = routes.get(path.substring(0, end));
            if (route != null) {
                return route;
            }
        }
        return routes.get("/");
    }

    private boolean handle(Route route, Request request, Response response, Callback callback) throws Exception {
        Route.State before = route.state();
        RequestGate gate = route.admit(request);
        if (gate == null) {
            hold(route, before, request, response, callback);
            return true;
        }
        Request.addCompletionListener(request, failure -> {
            int status = LateFailure.statusOf(request, response);
            gate.leave(request, status, failure != null);
            observer.ended(route.app(), status, NanoTime.since(request.getHeadersNanoTime()));
        });
        connections.track(request);
        return gate.handler().handle(request, response, callback);
    }

    /** A held request takes no thread. It is tried again as soon as the route has changed. */
    private void hold(Route route, Route.State state, Request request, Response response, Callback callback) {
        long waited = NanoTime.since(request.getHeadersNanoTime());
        if (state.holds().test(request) && waited >= state.hold().toNanos()) {
            response.getHeaders().put(HttpHeader.RETRY_AFTER, 1);
            Response.writeError(request, response, callback, HttpStatus.SERVICE_UNAVAILABLE_503);
            observer.ended(route.app(), HttpStatus.SERVICE_UNAVAILABLE_503, waited);
            return;
        }
        request.addIdleTimeoutListener(timeout -> false);
        CompletableFuture<?> unused = state.replaced()
                .copy()
                .completeOnTimeout(false, state.hold().toNanos() - waited, TimeUnit.NANOSECONDS)
                .thenRunAsync(
                        () -> resume(route, request, response, callback),
                        getServer().getThreadPool());
    }

    private void resume(Route route, Request request, Response response, Callback callback) {
        try {
            if (!handle(route, request, response, callback)) {
                Response.writeError(request, response, callback, HttpStatus.NOT_FOUND_404);
            }
        } catch (Throwable failure) {
            Response.writeError(request, response, callback, failure);
        }
    }
}
