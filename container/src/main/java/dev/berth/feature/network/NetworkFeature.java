package dev.berth.feature.network;

import static dev.berth.feature.network.NetworkSettings.ACCESS_LOG_DAYS;
import static dev.berth.feature.network.NetworkSettings.ACCESS_LOG_DIR;
import static dev.berth.feature.network.NetworkSettings.ADMIN_TLS;
import static dev.berth.feature.network.NetworkSettings.COMPRESSION;
import static dev.berth.feature.network.NetworkSettings.MAX_CONNECTIONS;
import static dev.berth.feature.network.NetworkSettings.MAX_FORM_FIELDS;
import static dev.berth.feature.network.NetworkSettings.MAX_FORM_SIZE;
import static dev.berth.feature.network.NetworkSettings.PROXIES;
import static dev.berth.feature.network.NetworkSettings.PROXY_HEADERS;
import static dev.berth.feature.network.NetworkSettings.QUEUE_TIME;
import static dev.berth.feature.network.NetworkSettings.TLS_STORE;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.routing.Port;
import dev.berth.core.routing.WebServer;
import java.util.List;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;

/** Adds TLS to the ports, and adds proxy support, the access log, compression and limits in front of the apps. */
public final class NetworkFeature implements Feature {
    private Home home;
    private Settings settings;
    private Port appsPort;
    private ThreadShares threadShares;

    @Override
    public List<Setting<?>> serverSettings() {
        return NetworkSettings.ALL;
    }

    @Override
    public void open(Home home, Settings settings, WebServer web) throws Refusal {
        this.home = home;
        this.settings = settings;
        appsPort = web.port();
        Server server = web.jetty();
        threadShares = new ThreadShares(server, settings.get(WebServer.THREADS), settings.get(QUEUE_TIME));
        if (!settings.get(PROXIES).isEmpty()) {
            boolean useForwardedHeader = settings.get(PROXY_HEADERS).equals("forwarded");
            appsPort.http().addCustomizer(new Proxies(settings.get(PROXIES), useForwardedHeader));
        }
        if (!settings.get(ACCESS_LOG_DIR).isEmpty()) {
            AccessLog.install(server, home.root().resolve(settings.get(ACCESS_LOG_DIR)), settings.get(ACCESS_LOG_DAYS));
        }
        if (settings.get(COMPRESSION)) {
            server.setHandler(Gzip.around(server.getHandler()));
        }
        server.insertHandler(new ConnectionLimit(appsPort.connector(), settings.get(MAX_CONNECTIONS)));
    }

    @Override
    public void configure(Port port) throws Refusal {
        if (port.equals(appsPort) ? !settings.get(TLS_STORE).isEmpty() : settings.get(ADMIN_TLS)) {
            Tls.secure(port, home, settings);
        }
    }

    @Override
    public Hooks attach(NewGeneration generation) {
        return applyLimits(generation.context());
    }

    Hooks applyLimits(ServletContextHandler context) {
        context.setMaxFormContentSize(settings.get(MAX_FORM_SIZE));
        context.setMaxFormKeys(settings.get(MAX_FORM_FIELDS));
        return new Hooks() {
            @Override
            public Handler wrap(Handler app) {
                return threadShares.shareFor(context, app);
            }
        };
    }
}
