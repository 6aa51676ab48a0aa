package dev.berth.core.engine;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.concurrent.CompletionException;
import org.eclipse.jetty.ee11.servlet.ServletApiRequest;
import org.eclipse.jetty.ee11.servlet.ServletChannel;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.ee11.servlet.ServletContextResponse;
import org.eclipse.jetty.ee11.servlet.ServletHandler.MappedServlet;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.pathmap.MatchedResource;
import org.eclipse.jetty.server.FormFields;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Fields;
import org.jspecify.annotations.Nullable;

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
        return new Api(this);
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

    private static final class Api extends ServletApiRequest {
        private final AppRequest request;
        private boolean formRead;

        Api(AppRequest request) {
            super(request);
            this.request = request;
        }

        @Override
        public @Nullable RequestDispatcher getRequestDispatcher(@Nullable String target) {
            return super.getRequestDispatcher(Dispatchers.absolute(this, target));
        }

        /** Jetty's reader ignores the app's {@code request-character-encoding}. */
        @Override
        public BufferedReader getReader() throws IOException {
            String encoding = getCharacterEncoding();
            if (encoding != null) {
                setCharacterEncoding(encoding);
            }
            return super.getReader();
        }

        /** Jetty ignores {@code setCharacterEncoding} for forms, but reuses the fields if they are parsed here first. */
        @Override
        public Fields getParameters() {
            try {
                if (!formRead) {
                    formRead = true;
                    readForm();
                }
                return super.getParameters();
            } catch (IllegalArgumentException | IllegalStateException | CompletionException e) {
                throw withStatus(e);
            }
        }

        /** Jetty would answer 400 for a form above the limits too, and hide which limit that was. */
        private static RuntimeException withStatus(RuntimeException thrown) {
            for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
                if (cause instanceof HttpException http && http.getCode() == HttpStatus.PAYLOAD_TOO_LARGE_413) {
                    return new HttpException.IllegalStateException(http.getCode(), http.getReason(), thrown);
                }
            }
            return thrown instanceof HttpException
                    ? thrown
                    : new HttpException.IllegalStateException(400, "Unable to parse form content", thrown);
        }

        private void readForm() {
            Request core = getRequest();
            Charset assumed = getContentLengthLong() == 0 ? null : FormFields.getFormEncodedCharset(core);
            String encoding = assumed == null ? null : getCharacterEncoding();
            if (encoding != null && !Charset.forName(encoding).equals(assumed)) {
                ServletContextHandler context = request.getServletContextHandler();
                FormFields.getFields(
                        core,
                        core,
                        Charset.forName(encoding),
                        context.getMaxFormKeys(),
                        context.getMaxFormContentSize());
            }
        }
    }
}
