package dev.berth.core.routing;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.verdict.ThreadLocals;
import dev.berth.feature.network.NetworkFeature;
import dev.berth.feature.network.NetworkSettings;
import dev.berth.feature.sessions.GenerationSessions;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.server.NetworkConnector;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;

/** The Jetty server that all apps share. */
public final class WebServer implements AutoCloseable {
    private final IdleConnections connections = new IdleConnections();
    private final Router router = new Router(connections);
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();
    private final RequestThreads threads;
    private final Server server;
    private final NetworkFeature network;

    /** Binds the port. Connections wait in its backlog until {@link #start}. */
    public WebServer(Home home, Settings settings) throws Refusal {
        threads = new RequestThreads(settings.get(NetworkSettings.THREADS));
        server = new Server(threads);
        network = new NetworkFeature(server, home, settings);
        server.setHandler(network.around(router));
        network.open();
    }

    public Server jetty() {
        return server;
    }

    public Router router() {
        return router;
    }

    public URI uri() {
        return network.uri();
    }

    public void start() {
        LifeCycle.start(server);
        // The scheduler makes its thread on first use, and would otherwise do so inside an app and inherit from it.
        server.getScheduler().schedule(() -> {}, Duration.ZERO);
        started.complete(true);
    }

    public void awaitStarted() {
        started.join();
    }

    /** Call this before the context starts. */
    public RequestGate entranceTo(WebAppContext context, GenerationSessions sessions) {
        return new RequestGate(network.limit(context), sessions);
    }

    /** Returns once the target has answered 2xx through this entrance. */
    public void requireHealth(RequestGate entrance, String target, Duration limit)
            throws Refusal, InterruptedException {
        new HealthCheck(server, entrance).require(target, limit);
    }

    /** Interrupts the request threads that are still inside this generation. */
    public void cutOff(ClassLoader loader) {
        threads.interruptInside(loader);
    }

    /** Lets go of a context that has stopped. */
    public void forget(WebAppContext context) {
        connections.forget(context);
    }

    /** Has each thread that can run an app's code drop its thread-locals, between two jobs. */
    public void dropThreadLocals() {
        threads.dropThreadLocals();
        server.getScheduler().schedule(ThreadLocals::dropOwn, Duration.ZERO);
        for (var connector : server.getConnectors()) {
            connector
                    .getContainedBeans(ManagedSelector.class)
                    .forEach(each -> each.submit(selector -> ThreadLocals.dropOwn()));
        }
    }

    /** Takes no more connections. Open ones go on. */
    public void stopListening() {
        for (var connector : server.getConnectors()) {
            if (connector instanceof NetworkConnector listening) {
                listening.close();
            }
        }
    }

    @Override
    public void close() {
        LifeCycle.stop(server);
    }
}
