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

/** Jetty's own limit leaves a client waiting in silence, so a few connections above ours are accepted to be told. */
final class ConnectionLimit extends Handler.Wrapper implements Connection.Listener {
    private static final int SPARE = 100;
    private static final long SPARE_IDLE_MILLIS = 10_000;

    private final Set<Connection> surplus = ConcurrentHashMap.newKeySet();
    private final Overload overload = new Overload();
    private final ServerConnector connector;
    private final int max;

    ConnectionLimit(ServerConnector connector, int max) {
        this.connector = connector;
        this.max = max;
        connector.addBean(this, false);
        connector.getServer().addBean(new NetworkConnectionLimit(max + SPARE, connector));
    }

    @Override
    public void onOpened(Connection connection) {
        if (connector.getConnectedEndPoints().size() > max) {
            surplus.add(connection);
            connection.getEndPoint().setIdleTimeout(SPARE_IDLE_MILLIS);
        }
    }

    @Override
    public void onClosed(Connection connection) {
        surplus.remove(connection);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        if (surplus.isEmpty()
                || !surplus.contains(request.getConnectionMetaData().getConnection())) {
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
