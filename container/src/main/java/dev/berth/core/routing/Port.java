package dev.berth.core.routing;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.io.SocketChannelEndPoint;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.HostPort;

/** One listening port, which speaks HTTP/1.1 unless a feature adds TLS. */
public final class Port {
    static final Setting<Integer> MAX_HEADER_SIZE = Setting.sizeUpTo("max-header-size", "16k", "16m");
    static final Setting<Duration> IDLE_TIME = Setting.duration("idle-time", "60s");

    private static final int ACCEPT_QUEUE = 1024;

    private final HttpConfiguration http = new HttpConfiguration();
    private final ServerConnector connector;
    private final SelectorCheck selectors;
    private final InetAddress address;
    private final String hostKey;
    private final String portKey;
    private List<Certificate> certificates = List.of();
    private Consumer<List<Certificate>> certificateListener = renewed -> {};

    public Port(Server server, Settings settings, Setting<String> host, Setting<Integer> port) throws Refusal {
        hostKey = host.key();
        portKey = port.key();
        address = resolve(settings.get(host), hostKey);
        http.setSendServerVersion(false);
        http.setFormEncodedMethods("POST");
        // Otherwise a header's value may reach the app in another case, which breaks a signature over it.
        http.setHeaderCacheCaseSensitive(true);
        // Jetty's cache of a connection's headers takes some 100 KB each, and is no faster than parsing them again.
        http.setHeaderCacheSize(0);
        http.setRequestHeaderSize(settings.get(MAX_HEADER_SIZE));
        http.setMaxResponseHeaderSize(Math.max(http.getRequestHeaderSize(), 64 * 1024));
        connector = new ServerConnector(server, 1, -1, new HttpConnectionFactory(http)) {
            @Override
            protected SocketChannelEndPoint newEndPoint(
                    SocketChannel channel, ManagedSelector selector, SelectionKey key) {
                return new ReadAheadEndPoint(channel, selector, key, this);
            }

            /** Jetty's own handling needs the heap, and its failure would end the thread that accepts. */
            @Override
            protected boolean handleAcceptFailure(Throwable failure) {
                return failure instanceof OutOfMemoryError ? isRunning() : super.handleAcceptFailure(failure);
            }
        };
        selectors = new SelectorCheck(connector);
        connector.setHost(address.getHostAddress());
        connector.setPort(settings.get(port));
        connector.setAcceptQueueSize(ACCEPT_QUEUE);
        connector.setIdleTimeout(settings.get(IDLE_TIME).toMillis());
        server.addConnector(connector);
    }

    public HttpConfiguration http() {
        return http;
    }

    public ServerConnector connector() {
        return connector;
    }

    public boolean isLoopback() {
        return address.isLoopbackAddress();
    }

    /** Binds the port. Connections wait in its backlog until the server starts. */
    public void open() throws Refusal {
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

    /** Where the open port listens, with no path: {@code http://127.0.0.1:8080}. */
    public URI uri() {
        String host = HostPort.normalizeHost(connector.getHost());
        return URI.create((isSecure() ? "https" : "http") + "://" + host + ":" + connector.getLocalPort());
    }

    /** Call this at intervals once the port has started. Where it says no, a repair is under way. */
    public boolean answers() {
        return selectors.allAnswer();
    }

    public boolean isSecure() {
        return connector.getProtocols().contains("ssl");
    }

    /** Whoever adds TLS calls this, and again at each renewal. */
    public synchronized void setCertificates(List<Certificate> presented) {
        certificates = presented;
        certificateListener.accept(presented);
    }

    /** Calls the listener with the certificates now and after each renewal. Without TLS it is never called. */
    public synchronized void watchCertificates(Consumer<List<Certificate>> listener) {
        certificateListener = listener;
        if (!certificates.isEmpty()) {
            listener.accept(certificates);
        }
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
