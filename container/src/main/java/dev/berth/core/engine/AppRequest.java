package dev.berth.core.engine;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.eclipse.jetty.ee11.servlet.ServletApiRequest;
import org.eclipse.jetty.ee11.servlet.ServletChannel;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.ee11.servlet.ServletContextResponse;
import org.eclipse.jetty.ee11.servlet.ServletHandler.MappedServlet;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.pathmap.MatchedResource;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** A request inside an app, where Berth departs from Jetty's. */
public final class AppRequest extends ServletContextRequest {
    private static final String EVENT_STREAM = "text/event-stream";

    AppRequest(
            AppContext context,
            ServletChannel channel,
            Request request,
            Response response,
            String path,
            MatchedResource<MappedServlet> servlet) {
        super(
                context.getContext().getServletContext(),
                channel,
                request,
                response,
                path,
                servlet,
                context.getSessionHandler());
        Cookies.provide(this);
    }

    /** Whether the request asks to become a WebSocket. */
    public static boolean isHandshake(Request request) {
        return request.getHeaders().contains(HttpHeader.UPGRADE, "websocket");
    }

    /** Whether this is a stream of server-sent events, whose client reconnects by itself when it ends. */
    public boolean isEventStream() {
        return HttpMethod.GET.is(getMethod()) && sendsEvents();
    }

    /** Whether it has left its request thread, and waits for another to answer it. */
    public boolean isAsync() {
        return getState().isSuspended();
    }

    /** An app may set the type only with its first event, which may be long in coming. */
    private boolean sendsEvents() {
        String type = getServletApiResponse().getContentType();
        return type == null
                ? isAsync() && EVENT_STREAM.equals(getHeaders().get(HttpHeader.ACCEPT))
                : type.startsWith(EVENT_STREAM);
    }

    @Override
    protected ServletApiRequest newServletApiRequest() {
        return new AppApiRequest(this);
    }

    @Override
    protected ServletContextResponse newServletContextResponse(Response response) {
        return new AppResponse(this, response);
    }

    /**
     * Ends a request that has outlasted the drain. Only an event stream ends as if it were complete, since its client
     * reconnects. Any other answer that has begun is broken off, so that half of it cannot pass for the whole.
     */
    void end() {
        HttpServletResponse response = getServletApiResponse();
        boolean events = sendsEvents();
        if (!isAsync()) {
            if (events && response.isCommitted()) {
                getHttpOutput().complete(Callback.NOOP);
            }
            return;
        }
        AsyncContext async = getServletApiRequest().getAsyncContext();
        if (!events && response.isCommitted()) {
            getServletChannel().abort(new IOException("the drain time is over"));
        } else if (!events) {
            response.reset();
            response.setStatus(HttpStatus.SERVICE_UNAVAILABLE_503);
        } else if (response.getContentType() == null) {
            response.setContentType(EVENT_STREAM);
        }
        async.complete();
    }
}
