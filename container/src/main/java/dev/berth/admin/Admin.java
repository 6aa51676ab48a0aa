package dev.berth.admin;

import dev.berth.config.Home;
import dev.berth.config.Settings;
import dev.berth.deploy.Container;
import dev.berth.network.Network;
import dev.berth.problem.Log;
import dev.berth.problem.Problem;
import dev.berth.problem.Refusal;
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
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The admin port. It is a Jetty server of its own, with its own threads, so that it answers while apps are stuck. */
public final class Admin implements AutoCloseable {
    private final Server server;
    private final History history;
    private final URI uri;
    private final Closeable announcement;

    private Admin(Server server, History history, URI uri, Closeable announcement) {
        this.server = server;
        this.history = history;
        this.uri = uri;
        this.announcement = announcement;
    }

    /** Binds the port. Call this before the container starts, so that no deployment or request goes uncounted. */
    public static Admin open(Container container, Home home, Settings settings) throws Refusal {
        Server server = newServer();
        ServerConnector connector = Network.adminConnector(server, home, settings);
        try {
            URI uri = Network.uri(connector);
            History history = new History();
            server.setHandler(handler(api(container, home, settings, history, connector)));
            Network.onCertificates(connector, certificates -> AdminFiles.pin(home, certificates));
            return new Admin(server, history, uri, AdminFiles.announce(home, reachable(connector)));
        } catch (IOException e) {
            connector.close();
            throw new Refusal("The admin port's address cannot be written down: " + e + ".", "Check work/.");
        }
    }

    /** Call this once the container has started: its apps then start meanwhile, and no action finds it unprepared. */
    public void start() {
        LifeCycle.start(server);
        history.keepSampling(server.getScheduler());
    }

    public URI uri() {
        return uri;
    }

    @Override
    public void close() {
        try (announcement) {
            server.stop();
        } catch (Exception e) {
            Log.warn("the admin port did not close: " + e);
        }
    }

    private static Server newServer() {
        QueuedThreadPool threads = new QueuedThreadPool(Api.MOST_ACTIONS + 32, 1, 60_000, 0, null, null);
        threads.setName("berth-admin");
        threads.setDaemon(true);
        threads.setStopTimeout(0);
        Server server = new Server(threads);
        server.setErrorHandler((request, response, callback) -> {
            int status = response.getStatus();
            new Call(request, response, callback).fail(status, new Problem(HttpStatus.getMessage(status) + ".", ""));
            return true;
        });
        return server;
    }

    private static Handler handler(Api api) {
        return new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) {
                api.handle(new Call(request, response, callback));
                return true;
            }
        };
    }

    private static Api api(
            Container container, Home home, Settings settings, History history, ServerConnector connector)
            throws Refusal {
        URI address = reachable(connector);
        List<String> names = new ArrayList<>(settings.get(AdminSettings.NAMES));
        names.add(address.getHost());
        // A browser checks the certificate against the name in the link.
        URI forBrowsers = address.getScheme().equals("https")
                ? URI.create("https://" + names.get(0) + ":" + address.getPort())
                : address;
        Traffic traffic = new Traffic();
        container.observe(traffic::ended);
        container.onEvent(event -> {
            history.add(event);
            traffic.add(event);
        });
        Tokens tokens = new Tokens(home);
        long uploadLimit = settings.get(AdminSettings.MAX_UPLOAD);
        return new Api(
                container,
                new Guard(tokens, names),
                new Console(tokens, forBrowsers, settings),
                new Views(container, home, uploadLimit),
                new Actions(container, home.work().resolve("run/uploads"), uploadLimit),
                history,
                traffic);
    }

    /** The address at which this machine reaches the port, with no slash at the end. */
    private static URI reachable(ServerConnector connector) {
        URI uri = Network.uri(connector);
        boolean everywhere =
                new InetSocketAddress(uri.getHost(), 0).getAddress().isAnyLocalAddress();
        return URI.create(uri.getScheme() + "://" + (everywhere ? "127.0.0.1" : uri.getHost()) + ":" + uri.getPort());
    }
}
