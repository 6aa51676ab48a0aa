package dev.berth.feature.network;

import dev.berth.core.config.Words;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;

/**
 * Limits the number of connections. Jetty's own limit just stops accepting, which leaves clients waiting with no
 * answer. So Jetty gets a slightly higher limit, and requests on the extra connections are answered with 503.
 */
final class ConnectionLimit extends Handler.Wrapper implements Connection.Listener {
    private static final int EXTRA_CONNECTIONS = 100;
    private static final long EXTRA_IDLE_MILLIS = 10_000;

    private final Set<Connection> overLimit = ConcurrentHashMap.newKeySet();
    private final Overload overload = new Overload();
    private final ServerConnector connector;
    private final int max;

    ConnectionLimit(ServerConnector connector, int max) {
        this.connector = connector;
        this.max = max;
        connector.addBean(this, false);
        connector.getServer().addBean(new NetworkConnectionLimit(max + EXTRA_CONNECTIONS, connector));
    }

    @Override
    public void onOpened(Connection connection) {
        if (connector.getConnectedEndPoints().size() > max) {
            overLimit.add(connection);
            connection.getEndPoint().setIdleTimeout(EXTRA_IDLE_MILLIS);
        }
    }

    @Override
    public void onClosed(Connection connection) {
        overLimit.remove(connection);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        if (overLimit.isEmpty()
                || !overLimit.contains(request.getConnectionMetaData().getConnection())) {
            return super.handle(request, response, callback);
        }
        response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
        overload.refuse(
                response,
                callback,
                "The server has reached its limit of " + Words.count(max, "connection") + ".",
                "Raise max-connections if this load is expected.");
        return true;
    }
}
