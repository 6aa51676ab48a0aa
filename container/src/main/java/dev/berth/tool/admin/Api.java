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
        AccessChecks guard,
        Console console,
        Views views,
        Actions actions,
        ChartHistory history,
        AppCounters traffic) {
    /** How many actions may wait for apps at once. The admin port has more threads, so reports always get one. */
    static final int MOST_ACTIONS = 64;

    private static final Semaphore WAITING = new Semaphore(MOST_ACTIONS);

    private interface Answer {
        void give() throws Refusal, IOException;
    }

    private interface Work {
        Object report() throws Refusal, IOException;
    }

    private record Endpoint(String method, List<Role> roles, Answer answer) {}

    void handle(AdminRequest call) {
        // An action is silent while its app starts. A stalled upload still times out, since that is a pending read.
        call.request().addIdleTimeoutListener(timeout -> false);
        try {
            answer(call);
        } catch (Refusal refusal) {
            int status = refusal instanceof Rejection known ? known.status : refusal instanceof UnknownApp ? 404 : 422;
            call.fail(status, refusal.problem());
        } catch (IOException | RuntimeException e) {
            Log.warn("the admin port failed to answer a request: " + e);
            call.fail(500, new Problem("Berth failed to answer: " + e + ".", ""));
        }
    }

    private void answer(AdminRequest call) throws Refusal, IOException {
        if (call.path().equals("/health/live") || call.path().equals("/health/ready")) {
            boolean up = call.path().equals("/health/live") || container.ready();
            call.send(up ? 200 : 503, "text/plain", (up ? "ok\n" : "not ready\n").getBytes(UTF_8));
            return;
        }
        guard.checkHost(call);
        if (call.path().startsWith(Console.PAGE)) {
            checkMethod(call, "GET");
            console.serve(call);
            return;
        }
        guard.checkOrigin(call);
        Role role = guard.identify(call);
        Endpoint endpoint = endpoint(call);
        if (!endpoint.roles().contains(role)) {
            throw new Rejection(403, "This token is not good for " + call.path() + ".", "");
        }
        checkMethod(call, endpoint.method());
        endpoint.answer().give();
    }

    private Endpoint endpoint(AdminRequest call) throws Rejection {
        return switch (call.path()) {
            case "/api/status" -> report(call, () -> views.status());
            case "/api/leaks" -> report(call, () -> views.leaks());
            case "/api/loaders" -> report(call, () -> LoaderTree.of(container));
            case "/api/history" -> report(call, () -> history.since(call.optional("since")));
            case "/api/which" -> report(call, () -> views.which(call.required("app"), call.required("name")));
            case "/api/conflicts" -> report(call, () -> views.conflicts(call.required("app")));
            case "/api/deploy" -> action(call, () -> actions.deploy(call.required("app"), call));
            case "/api/undeploy" -> action(call, () -> actions.undeploy(call.required("app")));
            case "/api/reload" -> action(call, () -> actions.reload(call.required("app")));
            case "/api/rollback" -> action(call, () -> actions.rollback(call.required("app")));
            case "/api/patch" -> action(call, () -> actions.patch(call.required("app"), call));
            case "/api/console" -> new Endpoint("POST", List.of(OWNER), () -> call.json(console.link()));
            case "/api/sign-in" ->
                new Endpoint("POST", List.of(TICKET), () -> call.json(console.signIn(call.bearer())));
            case "/metrics" ->
                new Endpoint("GET", List.of(OWNER, BROWSER, SCRAPER), () -> Metrics.send(container, traffic, call));
            default -> throw new Rejection(404, "There is no " + call.path() + " here.", "docs/api.md lists the API.");
        };
    }

    private static Endpoint report(AdminRequest call, Work work) {
        return new Endpoint("GET", List.of(OWNER, BROWSER), () -> call.json(work.report()));
    }

    private static Endpoint action(AdminRequest call, Work work) {
        return new Endpoint("POST", List.of(OWNER, BROWSER), () -> call.json(amongFew(work)));
    }

    private static Object amongFew(Work work) throws Refusal, IOException {
        if (!WAITING.tryAcquire()) {
            throw new Rejection(503, MOST_ACTIONS + " actions are waiting already.", "Try again when one has ended.");
        }
        try {
            return work.report();
        } finally {
            WAITING.release();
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
