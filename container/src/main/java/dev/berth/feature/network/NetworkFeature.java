package dev.berth.feature.network;

import static dev.berth.feature.network.NetworkSettings.ACCESS_LOG_DAYS;
import static dev.berth.feature.network.NetworkSettings.ACCESS_LOG_DIR;
import static dev.berth.feature.network.NetworkSettings.ADMIN_BEHIND_PROXY;
import static dev.berth.feature.network.NetworkSettings.ADMIN_HOST;
import static dev.berth.feature.network.NetworkSettings.ADMIN_PORT;
import static dev.berth.feature.network.NetworkSettings.ADMIN_TLS;
import static dev.berth.feature.network.NetworkSettings.COMPRESSION;
import static dev.berth.feature.network.NetworkSettings.HOST;
import static dev.berth.feature.network.NetworkSettings.MAX_CONNECTIONS;
import static dev.berth.feature.network.NetworkSettings.MAX_FORM_FIELDS;
import static dev.berth.feature.network.NetworkSettings.MAX_FORM_SIZE;
import static dev.berth.feature.network.NetworkSettings.PORT;
import static dev.berth.feature.network.NetworkSettings.PROXIES;
import static dev.berth.feature.network.NetworkSettings.PROXY_HEADERS;
import static dev.berth.feature.network.NetworkSettings.QUEUE_TIME;
import static dev.berth.feature.network.NetworkSettings.THREADS;
import static dev.berth.feature.network.NetworkSettings.TLS_STORE;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import java.net.URI;
import java.security.cert.Certificate;
import java.util.List;
import java.util.function.Consumer;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** The port that serves the apps, and everything between it and the router. */
public final class NetworkFeature {
    private final Settings settings;
    private final Port port;
    private final ConnectionLimit connections;
    private final ThreadShares threads;

    /** Adds the connector and the access log to a server that has not started. */
    public NetworkFeature(Server server, Home home, Settings settings) throws Refusal {
        this.settings = settings;
        port = new Port(server, settings, HOST, PORT);
        UriRules.apply(port.http());
        if (!settings.get(PROXIES).isEmpty()) {
            boolean standard = settings.get(PROXY_HEADERS).equals("forwarded");
            port.http().addCustomizer(new Proxies(settings.get(PROXIES), standard));
        }
        if (!settings.get(TLS_STORE).isEmpty()) {
            Tls.secure(port, home, settings);
        }
        if (!settings.get(ACCESS_LOG_DIR).isEmpty()) {
            AccessLog.install(server, home.root().resolve(settings.get(ACCESS_LOG_DIR)), settings.get(ACCESS_LOG_DAYS));
        }
        connections = new ConnectionLimit(port.connector(), settings.get(MAX_CONNECTIONS));
        threads = new ThreadShares(server, settings.get(THREADS), settings.get(QUEUE_TIME));
    }

    /** Binds the port. Connections wait in the system's queue until the server starts. */
    public void open() throws Refusal {
        port.open();
    }

    /** Where the open port listens, such as {@code http://127.0.0.1:8080/}. */
    public URI uri() {
        return Port.uri(port.connector()).resolve("/");
    }

    /** Where any open connector listens, with no path. */
    public static URI uri(ServerConnector connector) {
        return Port.uri(connector);
    }

    /** Tells of the certificates that a connector presents, now and after each renewal; never if it has no TLS. */
    public static void onCertificates(ServerConnector connector, Consumer<List<Certificate>> listener) {
        if (connector.getProtocols().contains("ssl")) {
            connector.getBean(Tls.class).watch(listener);
        }
    }

    /** The server's handler. It starts and stops the router with itself. */
    public Handler around(Handler router) {
        connections.setHandler(settings.get(COMPRESSION) ? Gzip.around(router) : router);
        return connections;
    }

    /** Limits the forms and threads of a context that has not started. The result needs no start or stop. */
    public Handler limit(WebAppContext context) {
        context.setMaxFormContentSize(settings.get(MAX_FORM_SIZE));
        context.setMaxFormKeys(settings.get(MAX_FORM_FIELDS));
        return threads.shareFor(context);
    }

    /** The admin port, already bound and added to its server. */
    public static ServerConnector adminConnector(Server adminServer, Home home, Settings settings) throws Refusal {
        Port port = new Port(adminServer, settings, ADMIN_HOST, ADMIN_PORT);
        if (settings.get(ADMIN_TLS)) {
            Tls.secure(port, home, settings);
        } else if (!port.isLoopback() && !settings.get(ADMIN_BEHIND_PROXY)) {
            throw new Refusal(
                    "The admin port may not leave loopback without TLS, since its token would cross the network as plain text.",
                    "Set tls-store and admin-tls=true, or admin-behind-proxy=true if a proxy supplies TLS.");
        }
        port.open();
        return port.connector();
    }
}
