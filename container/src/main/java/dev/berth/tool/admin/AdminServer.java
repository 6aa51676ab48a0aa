package dev.berth.tool.admin;

import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.deploy.Container;
import dev.berth.core.routing.Port;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The admin port. It is a Jetty server of its own, with its own threads, so that it answers while apps are stuck. */
public final class AdminServer implements AutoCloseable {
    private final Server server;
    private final ChartHistory history;
    private final Port port;
    private final URI uri;
    private final Closeable addressLock;

    private AdminServer(Server server, ChartHistory history, Port port, Closeable addressLock) {
        this.server = server;
        this.history = history;
        this.port = port;
        this.uri = port.uri();
        this.addressLock = addressLock;
    }

    /** Binds the port. Call this before the container starts, so that no deployment or request goes uncounted. */
    public static AdminServer open(Container container, Home home, Settings settings) throws Refusal {
        Server server = newServer();
        Port port = openPort(server, container, settings);
        try {
            ChartHistory history = new ChartHistory();
            server.setHandler(handler(api(container, home, settings, history, localAddress(port.uri()))));
            port.watchCertificates(certificates -> AdminFiles.publishCertificates(home, certificates));
            return new AdminServer(server, history, port, AdminFiles.publishAddress(home, localAddress(port.uri())));
        } catch (IOException e) {
            port.connector().close();
            throw new Refusal("The admin port's address cannot be written down: " + e + ".", "Check work/.");
        }
    }

    /**
     * Starts answering requests. Call this after the container has started, so that the apps start in parallel with
     * this server and no action reaches a container that is not set up yet.
     */
    public void start() {
        LifeCycle.start(server);
        history.startSampling(server.getScheduler());
    }

    /** See {@link Port#answers}. */
    public boolean answers() {
        return port.answers();
    }

    public URI uri() {
        return uri;
    }

    @Override
    public void close() {
        try (addressLock) {
            server.stop();
        } catch (Exception e) {
            Log.warn("the admin port did not close: " + e);
        }
    }

    private static Port openPort(Server server, Container container, Settings settings) throws Refusal {
        Port port = new Port(server, settings, AdminSettings.HOST, AdminSettings.PORT);
        container.configure(port);
        if (!port.isSecure() && !port.isLoopback() && !settings.get(AdminSettings.BEHIND_PROXY)) {
            throw new Refusal(
                    "The admin port may not leave loopback without TLS, since its token would cross the network as plain text.",
                    "Set tls-store and admin-tls=true, or admin-behind-proxy=true if a proxy supplies TLS.");
        }
        port.open();
        return port;
    }

    private static Server newServer() {
        QueuedThreadPool threads = new QueuedThreadPool(2 * Api.MAX_ACTIONS + 32, 1, 60_000, 0, null, null);
        threads.setName("berth-admin");
        threads.setDaemon(true);
        threads.setStopTimeout(0);
        Server server = new Server(threads);
        server.setErrorHandler((request, response, callback) -> {
            int status = response.getStatus();
            new AdminRequest(request, response, callback)
                    .sendError(status, new Problem(HttpStatus.getMessage(status) + ".", ""));
            return true;
        });
        return server;
    }

    private static Handler handler(Api api) {
        return new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) {
                api.handle(new AdminRequest(request, response, callback));
                return true;
            }
        };
    }

    private static Api api(Container container, Home home, Settings settings, ChartHistory history, URI address)
            throws Refusal {
        List<String> names = new ArrayList<>(settings.get(AdminSettings.NAMES));
        names.add(address.getHost());
        // A browser checks the certificate against the name in the link.
        URI forBrowsers = address.getScheme().equals("https")
                ? URI.create("https://" + names.get(0) + ":" + address.getPort())
                : address;
        AppCounters counters = new AppCounters();
        container.observe(counters::recordRequest);
        container.onEvent(event -> {
            if (!event.kind().isVerdict()) {
                history.add(event);
                counters.recordEvent(event);
            }
        });
        Tokens tokens = new Tokens(home);
        long uploadLimit = settings.get(AdminSettings.MAX_UPLOAD);
        return new Api(
                container,
                new AccessChecks(tokens, names),
                new Console(tokens, forBrowsers, settings),
                new Views(container, home, uploadLimit),
                new Actions(container, home.work().resolve("run/uploads"), uploadLimit),
                history,
                counters);
    }

    /** The address at which this machine reaches the port, with no slash at the end. */
    private static URI localAddress(URI uri) {
        boolean wildcard = new InetSocketAddress(uri.getHost(), 0).getAddress().isAnyLocalAddress();
        return URI.create(uri.getScheme() + "://" + (wildcard ? "127.0.0.1" : uri.getHost()) + ":" + uri.getPort());
    }
}
