package dev.berth.feature.network;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.HostPort;

/** One listening port, which speaks HTTP/1.1 unless {@link Tls} secures it. */
final class Port {
    private static final int ACCEPT_QUEUE = 1024;

    private final HttpConfiguration http = new HttpConfiguration();
    private final ServerConnector connector;
    private final InetAddress address;
    private final String hostKey;
    private final String portKey;

    Port(Server server, Settings settings, Setting<String> host, Setting<Integer> port) throws Refusal {
        hostKey = host.key();
        portKey = port.key();
        address = resolve(settings.get(host), hostKey);
        http.setSendServerVersion(false);
        http.setRequestHeaderSize(settings.get(NetworkSettings.MAX_HEADER_SIZE));
        http.setMaxResponseHeaderSize(Math.max(http.getRequestHeaderSize(), 64 * 1024));
        connector = new ServerConnector(server, 1, -1, new HttpConnectionFactory(http));
        connector.setHost(address.getHostAddress());
        connector.setPort(settings.get(port));
        connector.setAcceptQueueSize(ACCEPT_QUEUE);
        connector.setIdleTimeout(settings.get(NetworkSettings.IDLE_TIME).toMillis());
        server.addConnector(connector);
    }

    HttpConfiguration http() {
        return http;
    }

    ServerConnector connector() {
        return connector;
    }

    boolean isLoopback() {
        return address.isLoopbackAddress();
    }

    void open() throws Refusal {
        try {
            connector.open();
        } catch (IOException e) {
            String reason = String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage());
            String where = "Port " + connector.getPort() + " on " + connector.getHost();
            if (reason.contains("in use")) {
                throw new Refusal(
                        where + " is in use.", "Stop what uses it, or choose another with --" + portKey + ".");
            }
            throw new Refusal(
                    where + " cannot be opened: " + reason + ".",
                    "Check the settings " + hostKey + " and " + portKey + ".");
        }
    }

    static URI uri(ServerConnector connector) {
        String scheme = connector.getProtocols().contains("ssl") ? "https" : "http";
        return URI.create(
                scheme + "://" + HostPort.normalizeHost(connector.getHost()) + ":" + connector.getLocalPort());
    }

    private static InetAddress resolve(String host, String key) throws Refusal {
        try {
            // Of a name's several addresses, the first is the one that clients on this machine try first.
            return InetAddress.getAllByName(host)[0];
        } catch (UnknownHostException e) {
            throw new Refusal(
                    key + " is " + host + ", which is neither an address nor a known name.",
                    "Use 127.0.0.1 for this machine alone, or 0.0.0.0 for all of its addresses.");
        }
    }
}
