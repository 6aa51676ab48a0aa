package dev.berth.core.routing;

import dev.berth.core.config.DaemonThreads;
import java.nio.channels.SelectableChannel;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.ExecutionStrategy;
import org.jspecify.annotations.Nullable;

/**
 * Finds a selector of Jetty's that has stopped, and starts it again. One that gets an OutOfMemoryError closes or loses
 * its thread, and the port then takes connections that it never answers.
 */
final class SelectorCheck {
    private final ServerConnector connector;
    private final Set<ManagedSelector> silent = ConcurrentHashMap.newKeySet();
    private @Nullable Thread restart;

    SelectorCheck(ServerConnector connector) {
        this.connector = connector;
    }

    /** Whether each selector has answered the previous call. It does not block. */
    boolean allAnswer() {
        List<ManagedSelector> stopped = List.copyOf(silent);
        if (!stopped.isEmpty() && (restart == null || !restart.isAlive())) {
            restart = DaemonThreads.start("berth-selectors", () -> stopped.forEach(this::restart));
        }
        for (ManagedSelector each : connector.getContainedBeans(ManagedSelector.class)) {
            silent.add(each);
            each.submit(selector -> silent.remove(each));
        }
        return stopped.isEmpty();
    }

    private void restart(ManagedSelector selector) {
        if (selector.getSelector() != null) {
            // This does nothing where the selector is only slow.
            selector.getBean(ExecutionStrategy.class).dispatch();
        } else if (connector.isRunning()) {
            for (EndPoint each : connector.getConnectedEndPoints()) {
                if (each.getTransport() instanceof SelectableChannel channel && !channel.isRegistered()) {
                    each.close();
                }
            }
            LifeCycle.stop(selector);
            LifeCycle.start(selector);
        }
    }
}
