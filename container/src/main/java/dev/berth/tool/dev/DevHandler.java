package dev.berth.tool.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.URIUtil;

/** Stands before the app. It holds each request until the project is current, and answers in its place while that is broken. */
final class DevHandler extends Handler.Wrapper {
    static final String SCRIPT_PATH = "/.berth/reload.js";
    private static final String CHANGES_PATH = "/.berth/changes";
    private static final Pattern OWN_HOST = Pattern.compile("(?i)(.+\\.)?localhost|127\\.0\\.0\\.1|\\[::1]");
    private static final long POLL_SECONDS = 25;

    private final Turns turns;
    private final Supplier<String> appPath;

    DevHandler(Turns turns, Supplier<String> appPath) {
        this.turns = turns;
        this.appPath = appPath;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        // A site that points its own name at this machine could otherwise read the app, and the source in its errors.
        if (!OWN_HOST.matcher(Request.getServerName(request)).matches()) {
            response.setStatus(HttpStatus.FORBIDDEN_403);
            return send(response, "text/plain", "berth dev answers only to localhost and 127.0.0.1.\n", callback);
        }
        String path = String.valueOf(request.getHttpURI().getPath());
        if (path.equals(SCRIPT_PATH)) {
            return send(
                    response,
                    "text/javascript",
                    IOUtils.resourceToString("/dev/berth/tool/dev/reload.js", UTF_8),
                    callback);
        }
        // Maven, a start or a breakpoint may take longer than a connection may be idle.
        request.addIdleTimeoutListener(timeout -> false);
        if (path.equals(CHANGES_PATH)) {
            answerAtNextChange(request, response, callback);
            return true;
        }
        Turns.State state = turns.request().join();
        DevExchange exchange = new DevExchange(request, response, state);
        if (state.error != null) {
            response.setStatus(HttpStatus.INTERNAL_SERVER_ERROR_500);
            return exchange.acceptsHtml()
                    ? send(exchange.response, "text/html", ErrorPage.of(state.error), callback)
                    : send(response, "text/plain", state.error.text(), callback);
        }
        if (path.equals("/") && !appPath.get().equals("/")) {
            Response.sendRedirect(request, response, callback, URIUtil.encodePath(appPath.get()) + "/");
            return true;
        }
        return super.handle(exchange, exchange.response, callback);
    }

    private void answerAtNextChange(Request request, Response response, Callback callback) {
        Turns.State state = turns.state();
        boolean pageIsCurrent = state.id.equals(request.getHttpURI().getQuery());
        var unused = state.replaced
                .copy()
                .completeOnTimeout(null, pageIsCurrent ? POLL_SECONDS : 0, TimeUnit.SECONDS)
                .thenRun(() -> send(response, "text/plain", turns.state().id, callback));
    }

    private static boolean send(Response response, String type, String body, Callback callback) {
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, type + ";charset=utf-8");
        response.getHeaders().put(HttpHeader.CACHE_CONTROL, "no-store");
        Content.Sink.write(response, true, body, callback);
        return true;
    }
}
