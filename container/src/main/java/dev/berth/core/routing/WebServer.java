package dev.berth.core.routing;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;

/** The Jetty server that all apps share. */
public final class WebServer implements AutoCloseable {
    public static final Setting<Integer> THREADS = Setting.number("threads", 200, 16, 100_000);
    private static final Setting<String> HOST = Setting.text("host", "127.0.0.1");
    private static final Setting<Integer> PORT = Setting.number("port", 8080, 0, 65_535);

    public static final List<Setting<?>> SETTINGS = List.of(HOST, PORT, THREADS, Port.MAX_HEADER_SIZE, Port.IDLE_TIME);

    private final IdleConnections connections = new IdleConnections();
    private final Router router = new Router(connections);
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();
    private final RequestThreads threads;
    private final Server server;
    private final Port port;

    public WebServer(Settings settings) throws Refusal {
        threads = new RequestThreads(settings.get(THREADS));
        server = new Server(threads);
        server.setHandler(router);
        port = new Port(server, settings, HOST, PORT);
        UriRules.apply(port.http());
    }

    public Server jetty() {
        return server;
    }

    public Router router() {
        return router;
    }

    public Port port() {
        return port;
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

    /** Interrupts the request threads that are still inside this generation. */
    public void interruptInside(ClassLoader loader) {
        threads.interruptInside(loader);
    }

    /** Drops what idle connections still hold of a context that has stopped. */
    public void forget(ServletContextHandler context) {
        connections.forget(context);
    }

    /** Has each thread that can run an app's code run the task soon, between two jobs. It does not wait. */
    public void runOnEachThread(Runnable task) {
        threads.runBetweenJobs(task);
        server.getScheduler().schedule(task, Duration.ZERO);
        port.connector().getContainedBeans(ManagedSelector.class).forEach(each -> each.submit(selector -> task.run()));
    }

    /** Takes no more connections. Open ones go on. */
    public void stopListening() {
        port.connector().close();
    }

    @Override
    public void close() {
        LifeCycle.stop(server);
    }
}
