package dev.berth.tool.admin;

import static dev.berth.tool.admin.Tokens.Role.BROWSER;
import static dev.berth.tool.admin.Tokens.Role.OWNER;
import static dev.berth.tool.admin.Tokens.Role.SCRAPER;
import static dev.berth.tool.admin.Tokens.Role.TICKET;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.config.Log;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.deploy.Container;
import dev.berth.core.deploy.UnknownApp;
import dev.berth.tool.admin.Tokens.Role;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.eclipse.jetty.http.HttpHeader;

/** Every path of the admin port, with its method and who may use it. */
record Api(
        Container container,
        AccessChecks access,
        Console console,
        Views views,
        Actions actions,
        ChartHistory history,
        AppCounters counters) {
    /**
     * How many actions, such as deployments, may be in progress at once. The admin port has more threads than this, so
     * one is always free for a read-only request.
     */
    static final int MAX_ACTIONS = 64;

    private static final Semaphore ACTION_PERMITS = new Semaphore(MAX_ACTIONS);

    /** Deployments that wait for their watch are counted apart, so that they never stand in the way of a rollback. */
    private static final Semaphore WATCH_PERMITS = new Semaphore(MAX_ACTIONS);

    private interface Responder {
        void respond() throws Refusal, IOException;
    }

    private interface Operation {
        Object run() throws Refusal, IOException;
    }

    private record Endpoint(String method, List<Role> roles, Responder responder) {}

    void handle(AdminRequest call) {
        // Ignore the idle timeout, because an action sends nothing while its app starts. A stalled upload still times
        // out, since Jetty fails a pending read without asking this listener.
        call.request().addIdleTimeoutListener(timeout -> false);
        try {
            dispatch(call);
        } catch (Refusal refusal) {
            int status = refusal instanceof Rejection rejection
                    ? rejection.status
                    : refusal instanceof UnknownApp ? 404 : 422;
            call.sendError(status, refusal.problem());
        } catch (IOException | RuntimeException e) {
            Log.warn("the admin port failed to answer a request: " + e);
            call.sendError(500, new Problem("Berth failed to answer: " + e + ".", ""));
        }
    }

    private void dispatch(AdminRequest call) throws Refusal, IOException {
        if (call.path().equals("/health/live") || call.path().equals("/health/ready")) {
            String app = call.optionalParameter("app");
            boolean up =
                    call.path().equals("/health/live") || (app.isEmpty() ? container.ready() : container.ready(app));
            call.send(up ? 200 : 503, "text/plain", (up ? "ok\n" : "not ready\n").getBytes(UTF_8));
            return;
        }
        access.checkHost(call);
        if (call.path().startsWith(Console.PAGE)) {
            checkMethod(call, "GET");
            console.serve(call);
            return;
        }
        access.checkOrigin(call);
        Role role = access.authenticate(call);
        Endpoint endpoint = endpoint(call);
        if (!endpoint.roles().contains(role)) {
            throw new Rejection(403, "This token is not good for " + call.path() + ".", "");
        }
        checkMethod(call, endpoint.method());
        endpoint.responder().respond();
    }

    private Endpoint endpoint(AdminRequest call) throws Rejection {
        return switch (call.path()) {
            case "/api/status" -> report(call, () -> views.status(call.optionalParameter("app")));
            case "/api/releases" -> report(call, () -> container.history(call.requiredParameter("app")));
            case "/api/name" -> report(call, () -> views.name(call.requiredParameter("app")));
            case "/api/leaks" -> report(call, () -> views.leaks());
            case "/api/loaders" -> report(call, () -> LoaderTree.of(container));
            case "/api/history" -> report(call, () -> history.since(call.optionalParameter("since")));
            case "/api/which" ->
                report(call, () -> views.which(call.requiredParameter("app"), call.requiredParameter("name")));
            case "/api/conflicts" -> report(call, () -> views.conflicts(call.requiredParameter("app")));
            case "/api/deploy" -> action(call, () -> actions.deploy(call.requiredParameter("app"), call));
            case "/api/undeploy" -> action(call, () -> actions.undeploy(call.requiredParameter("app")));
            case "/api/reload" -> action(call, () -> actions.reload(call.requiredParameter("app")));
            case "/api/rollback" ->
                action(call, () -> actions.rollback(call.requiredParameter("app"), call.optionalParameter("to")));
            case "/api/stop" -> action(call, () -> actions.stop(call.requiredParameter("app")));
            case "/api/start" -> action(call, () -> actions.start(call.requiredParameter("app")));
            case "/api/patch" -> action(call, () -> actions.patch(call.requiredParameter("app"), call));
            case "/api/console" -> new Endpoint("POST", List.of(OWNER), () -> call.sendJson(console.link()));
            case "/api/sign-in" ->
                new Endpoint("POST", List.of(TICKET), () -> call.sendJson(console.signIn(call.bearerToken())));
            case "/metrics" ->
                new Endpoint("GET", List.of(OWNER, BROWSER, SCRAPER), () -> Metrics.send(container, counters, call));
            default -> throw new Rejection(404, "There is no " + call.path() + " here.", "docs/api.md lists the API.");
        };
    }

    private static Endpoint report(AdminRequest call, Operation operation) {
        return new Endpoint("GET", List.of(OWNER, BROWSER), () -> call.sendJson(operation.run()));
    }

    private static Endpoint action(AdminRequest call, Operation operation) {
        return new Endpoint("POST", List.of(OWNER, BROWSER), () -> call.sendJson(runWithPermit(call, operation)));
    }

    private static Object runWithPermit(AdminRequest call, Operation operation) throws Refusal, IOException {
        Semaphore permits = call.optionalParameter("watch").isEmpty() ? ACTION_PERMITS : WATCH_PERMITS;
        if (!permits.tryAcquire()) {
            throw new Rejection(503, MAX_ACTIONS + " actions are waiting already.", "Try again when one has ended.");
        }
        try {
            return operation.run();
        } finally {
            permits.release();
        }
    }

    private static void checkMethod(AdminRequest call, String allowed) throws Rejection {
        String method = call.request().getMethod();
        if (!allowed.equals(method.equals("HEAD") ? "GET" : method)) {
            call.response().getHeaders().put(HttpHeader.ALLOW, allowed);
            throw new Rejection(405, "This takes " + allowed + " and not " + method + ".", "");
        }
    }
}
