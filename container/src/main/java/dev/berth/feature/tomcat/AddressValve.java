package dev.berth.feature.tomcat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.catalina.util.NetMask;
import org.apache.commons.lang3.StringUtils;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.LocalConnector;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.HostPort;
import org.eclipse.jetty.xml.XmlParser.Node;
import org.jspecify.annotations.Nullable;

/** Implements Tomcat's {@code RemoteAddrValve} and {@code RemoteCIDRValve}, ahead of any of the app's code. */
final class AddressValve extends Handler.Wrapper {
    private static final String REMOTE_ADDR_VALVE = "org.apache.catalina.valves.RemoteAddrValve";
    private static final String REMOTE_CIDR_VALVE = "org.apache.catalina.valves.RemoteCIDRValve";

    private final @Nullable Predicate<Client> allow;
    private final @Nullable Predicate<Client> deny;
    private final int denyStatus;
    private final boolean addConnectorPort;
    private final boolean usePeerAddress;

    /** @param text the address as a proxy wrote it, such as {@code ::1} for Java's {@code 0:0:0:0:0:0:0:1} */
    private record Client(InetAddress address, String text, int connectorPort) {}

    /** @throws IllegalArgumentException where an attribute is malformed */
    AddressValve(Node element) {
        Map<String, String> attributes = Elements.attributesOf(element);
        boolean byRegex = Elements.labelOf(element).equals(REMOTE_ADDR_VALVE);
        allow = parse(attributes.getOrDefault("allow", ""), byRegex);
        deny = parse(attributes.getOrDefault("deny", ""), byRegex);
        addConnectorPort = Boolean.parseBoolean(attributes.get("addConnectorPort"));
        usePeerAddress = Boolean.parseBoolean(attributes.get("usePeerAddress"));
        denyStatus = Integer.parseInt(attributes.getOrDefault("denyStatus", "403"));
        if (!HttpStatus.isClientError(denyStatus) && !HttpStatus.isServerError(denyStatus)) {
            throw new IllegalArgumentException();
        }
    }

    static boolean isDeclaredBy(Node element) {
        return element.getTag().equals("Valve")
                && List.of(REMOTE_ADDR_VALVE, REMOTE_CIDR_VALVE).contains(Elements.labelOf(element));
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        boolean isHealthCheck = request.getConnectionMetaData().getConnector() instanceof LocalConnector;
        if (isHealthCheck || clientOf(request).filter(this::isAllowed).isPresent()) {
            return super.handle(request, response, callback);
        }
        Response.writeError(request, response, callback, denyStatus);
        return true;
    }

    /** As in Tomcat, deny wins, and a valve with neither attribute admits nobody. */
    private boolean isAllowed(Client client) {
        if (deny != null && deny.test(client)) {
            return false;
        }
        return allow == null ? deny != null : allow.test(client);
    }

    private @Nullable Predicate<Client> parse(String value, boolean byRegex) {
        if (value.isEmpty()) {
            return null;
        }
        if (value.contains("${")) {
            throw new IllegalArgumentException();
        }
        if (byRegex) {
            Predicate<String> regex = Pattern.compile(value).asMatchPredicate();
            return client -> Stream.of(client.address().getHostAddress(), client.text())
                    .anyMatch(text -> regex.test(addConnectorPort ? text + ";" + client.connectorPort() : text));
        }
        List<NetMask> networks = Stream.of(value.split(",", -1))
                .map(String::strip)
                .filter(network -> !network.isEmpty()) // NetMask would take an empty one for the loopback address.
                .map(NetMask::new)
                .toList();
        if (networks.isEmpty()) {
            throw new IllegalArgumentException();
        }
        return client -> networks.stream()
                .anyMatch(network -> addConnectorPort
                        ? network.matches(client.address(), client.connectorPort())
                        : network.matches(client.address()));
    }

    /** Returns empty if a proxy has forwarded something other than an IP address, such as "unknown". */
    private Optional<Client> clientOf(Request request) {
        ConnectionMetaData connection = request.getConnectionMetaData();
        SocketAddress remote = usePeerAddress
                ? connection.getConnection().getEndPoint().getRemoteSocketAddress()
                : connection.getRemoteSocketAddress();
        if (!(remote instanceof InetSocketAddress socket)) {
            return Optional.empty();
        }
        int port = Request.getLocalPort(request);
        if (!socket.isUnresolved()) {
            return Optional.of(
                    new Client(socket.getAddress(), socket.getAddress().getHostAddress(), port));
        }
        String text = StringUtils.strip(socket.getHostString(), "[]");
        try {
            // Java never looks up a name in brackets, so a header cannot cause a DNS query.
            String literal = HostPort.normalizeHost(text.contains(":") ? text : "::ffff:" + text);
            return Optional.of(new Client(InetAddress.getAllByName(literal)[0], text, port));
        } catch (UnknownHostException malformed) {
            return Optional.empty();
        }
    }
}
