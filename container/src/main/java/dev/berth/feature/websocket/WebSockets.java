package dev.berth.feature.websocket;

import dev.berth.core.engine.AppContext;
import dev.berth.core.engine.Initializers;
import jakarta.servlet.ServletException;
import jakarta.websocket.CloseReason.CloseCodes;
import jakarta.websocket.Session;
import jakarta.websocket.server.ServerContainer;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.ee11.websocket.jakarta.common.JakartaWebSocketSession;
import org.eclipse.jetty.ee11.websocket.jakarta.server.JakartaWebSocketServerContainer;
import org.eclipse.jetty.ee11.websocket.jakarta.server.config.JakartaWebSocketServletContainerInitializer;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * One generation's WebSockets. They must be closed explicitly: they are not requests, so the drain does not wait for
 * them, and stopping the app leaves them open.
 */
final class WebSockets {
    private static final Duration CLOSE_HANDSHAKE_TIME = Duration.ofSeconds(2);

    private final WebAppContext context;
    private final JakartaWebSocketServerContainer container;

    WebSockets(AppContext context) throws ServletException {
        this.context = context;
        HandshakeFilter.addTo(context.getServletHandler());
        ServerContainer serverContainer = JakartaWebSocketServletContainerInitializer.initialize(context);
        // Jetty would close an idle socket after 30 s. The specification leaves that choice to the app.
        serverContainer.setDefaultMaxSessionIdleTimeout(0);
        container = (JakartaWebSocketServerContainer) serverContainer;
        var initializer = new JakartaWebSocketServletContainerInitializer();
        initializer.onStartup(deployable(Initializers.classesFor(context, initializer)), context.getServletContext());
    }

    /** Jetty's initializer fails on null, and would try to instantiate a library's abstract or private classes. */
    private static Set<Class<?>> deployable(@Nullable Set<Class<?>> found) {
        Set<Class<?>> classes = new LinkedHashSet<>(found == null ? Set.of() : found);
        classes.removeIf(type -> !Modifier.isPublic(type.getModifiers()) || Modifier.isAbstract(type.getModifiers()));
        return classes;
    }

    /** Waits up to the grace time for the clients to leave, then closes the rest as "going away". */
    void close(Duration grace) {
        awaitAllClosed(grace);
        for (Session session : container.getOpenSessions()) {
            context.getContext().run(() -> close(session));
        }
        awaitAllClosed(CLOSE_HANDSHAKE_TIME);
    }

    /** Jetty's Session.close reports this code to the endpoint as an error, and logs a trace if that has no onError. */
    private static void close(Session session) {
        ((JakartaWebSocketSession) session)
                .getCoreSession()
                .close(CloseCodes.GOING_AWAY.getCode(), "Going away", Callback.NOOP);
    }

    private void awaitAllClosed(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!container.getOpenSessions().isEmpty()
                && System.nanoTime() - deadline < 0
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(20_000_000);
        }
    }
}
