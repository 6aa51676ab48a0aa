package dev.berth.feature.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.config.Home;
import dev.berth.core.config.Settings;
import dev.berth.core.extension.Hooks;
import dev.berth.core.routing.WebServer;
import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.eclipse.jetty.ee11.webapp.Configuration;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.http.HttpTester;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.LocalConnector;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A request may be routed before a switch and ask for its session after it. No process test can time that, so here
 * two generations of one app have a path each.
 */
class LateRequestTest {
    private final SessionsFeature sessions = new SessionsFeature();
    private Server server;
    private LocalConnector connector;
    private Hooks old;
    private String cookie = "none=yet";

    @BeforeEach
    void switchOver(@TempDir Path home) throws Exception {
        WebServer web = new WebServer(Settings.defaults());
        server = web.jetty();
        connector = new LocalConnector(server);
        sessions.open(new Home(home), Settings.defaults(), web);
        Path root = new TestApp().source(Shop.COUPON).writeTo(home);
        WebAppContext first = context("/old", home);
        WebAppContext second =
                context("/new", home, root.resolve("WEB-INF/classes").toUri().toURL());
        old = sessions.install("shop", "shop#1", first);
        Hooks next = sessions.install("shop", "shop#2", second);
        server.setConnectors(new LocalConnector[] {connector});
        server.setHandler(new Handler.Sequence(first, second));
        server.start();
        old.beforeSwitch();
        cookie = get("/old/").get("Set-Cookie").split(";", -1)[0];
        next.beforeSwitch();
    }

    @AfterEach
    void stop() throws Exception {
        server.stop();
        sessions.close();
    }

    @Test
    void theOldGenerationBorrowsTheSessionAndGivesBackWhatItCannotRead() {
        assertThat(get("/new/?coupon").getContent()).isEqualTo("2 [count, coupon]");
        assertThat(get("/old/").getContent()).isEqualTo("3 [count]");
        assertThat(get("/new/").getContent()).isEqualTo("4 [count, coupon]");
    }

    @Test
    void noUpdateIsLostWhileBothGenerationsAskAtOnce() throws InterruptedException {
        List<Thread> tabs = IntStream.range(0, 6)
                .mapToObj(tab -> new Thread(() -> {
                    for (int i = 0; i < 50; i++) {
                        get(tab % 2 == 0 ? "/old/" : "/new/");
                    }
                }))
                .toList();
        tabs.forEach(Thread::start);
        for (Thread tab : tabs) {
            tab.join();
        }

        assertThat(get("/new/").getContent()).isEqualTo("302 [count]");
    }

    @Test
    void aRetiredGenerationHandsOutNoEmptySession() {
        old.afterDrain();

        HttpTester.Response late = get("/old/");

        assertThat(late.getStatus()).isEqualTo(503);
        assertThat(late.get("Set-Cookie")).isNull();
        assertThat(get("/new/").getContent()).isEqualTo("2 [count]");
    }

    private HttpTester.Response get(String path) {
        try {
            String request = "GET " + path + " HTTP/1.0\r\nCookie: " + cookie + "\r\n\r\n";
            return HttpTester.parseResponse(
                    connector.getResponse(request, Berth.PATIENCE.toSeconds(), TimeUnit.SECONDS));
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    private static WebAppContext context(String path, Path base, URL... classPath) {
        WebAppContext context = new WebAppContext();
        context.setConfigurations(new Configuration[0]);
        context.setContextPath(path);
        context.setBaseResourceAsPath(base);
        context.setClassLoader(new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader()));
        context.addServlet(new Counter(), "/");
        return context;
    }

    private static final class Counter extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            HttpSession session = request.getSession();
            if (request.getParameter("coupon") != null) {
                session.setAttribute("coupon", newCoupon());
            }
            synchronized (session) {
                int count = session.getAttribute("count") instanceof Integer before ? before + 1 : 1;
                session.setAttribute("count", count);
                response.getWriter().print(count + " " + new TreeSet<>(Collections.list(session.getAttributeNames())));
            }
        }

        private Object newCoupon() throws IOException {
            try {
                ClassLoader loader = Thread.currentThread().getContextClassLoader();
                return loader.loadClass("app.Coupon").getConstructor().newInstance();
            } catch (ReflectiveOperationException e) {
                throw new IOException(e);
            }
        }
    }
}
