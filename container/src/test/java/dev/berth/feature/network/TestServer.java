package dev.berth.feature.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.deploy.KnownSettings;
import dev.berth.core.routing.WebServer;
import dev.berth.e2e.Berth;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.ee11.webapp.Configuration;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.http.HttpTester;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;

/** A real port inside the test's own process, with apps that are lambdas. */
final class TestServer implements AutoCloseable {
    interface App {
        void serve(HttpServletRequest request, HttpServletResponse response) throws Exception;
    }

    private final Map<String, Handler> apps = new ConcurrentHashMap<>();
    private final NetworkFeature network = new NetworkFeature();
    private final WebServer web;
    private final Server server;

    TestServer(Path home, String... settingLines) throws Exception {
        Settings settings = settings(home, settingLines);
        web = new WebServer(settings);
        server = web.jetty();
        server.setHandler(new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) throws Exception {
                Handler app = apps.get(request.getHttpURI().getPath().split("/", -1)[1]);
                return app != null && app.handle(request, response, callback);
            }
        });
        network.open(new Home(home), settings, web);
        network.configure(web.port());
        web.port().open();
        server.start();
    }

    static Settings settings(Path home, String... lines) throws Refusal {
        Map<String, String> values = new HashMap<>(Map.of("port", "0", "admin-port", "0"));
        for (String line : lines) {
            values.put(line.split("=", 2)[0], line.split("=", 2)[1]);
        }
        return Settings.ofServer(
                new Home(home), KnownSettings.ofServer(List.of(new NetworkFeature())), values, Map.of());
    }

    TestServer app(String name, App app) throws Exception {
        WebAppContext context = new WebAppContext();
        context.setConfigurations(new Configuration[0]);
        context.setClassLoader(getClass().getClassLoader());
        context.setServer(server);
        context.setContextPath("/" + name);
        HttpServlet servlet = new HttpServlet() {
            @Override
            protected void service(HttpServletRequest request, HttpServletResponse response) throws ServletException {
                try {
                    app.serve(request, response);
                } catch (RuntimeException e) {
                    throw e;
                } catch (Exception e) {
                    throw new ServletException(e);
                }
            }
        };
        context.addServlet(servlet, "/*");
        context.getServletHandler().getServlets()[0].setAsyncSupported(true);
        apps.put(name, network.applyLimits(context).wrap(context));
        server.addBean(context, true);
        context.start();
        return this;
    }

    int port() {
        return web.port().uri().getPort();
    }

    Socket connect() throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port());
        socket.setSoTimeout((int) Berth.PATIENCE.toMillis());
        return socket;
    }

    /** Sends a GET and leaves its answer unread. */
    Socket send(String path, String... headers) throws IOException {
        Socket socket = connect();
        StringBuilder request = new StringBuilder("GET " + path + " HTTP/1.1\r\nHost: inner:8080\r\n");
        for (String header : headers) {
            request.append(header).append("\r\n");
        }
        socket.getOutputStream().write(request.append("\r\n").toString().getBytes(ISO_8859_1));
        return socket;
    }

    HttpTester.Response get(String path, String... headers) throws IOException {
        return answer(send(path, headers));
    }

    static HttpTester.Response answer(Socket socket) throws IOException {
        try (socket) {
            return HttpTester.parseResponse(HttpTester.from(socket.getInputStream()));
        }
    }

    @Override
    public void close() {
        LifeCycle.stop(server);
    }
}
