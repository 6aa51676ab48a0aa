package dev.berth.feature.network;

import dev.berth.core.config.Refusal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpScheme;
import org.eclipse.jetty.server.ForwardedRequestCustomizer;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.InetAddressSet;

/**
 * Applies forwarding headers, but only the parts that a trusted proxy wrote. A proxy passes on the headers that it does
 * not set, and appends to those that it does. Jetty alone reads every kind of header and takes the first hop, so a
 * client could forge its address.
 *
 * <p>For example, with {@code proxies=10.0.0.0/8} and {@code X-Forwarded-For: 1.1.1.1, 2.2.2.2, 10.0.0.7}, the client
 * is 2.2.2.2: the last hop that is not a trusted proxy. The client may have made up 1.1.1.1.
 */
final class Proxies implements HttpConfiguration.Customizer {
    private static final String OCTET = "(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)";
    private static final String V4 = "(?:" + OCTET + "\\.){3}" + OCTET;
    private static final String V6 = "\\p{XDigit}*:[\\p{XDigit}:.]+";
    private static final Pattern ADDRESS_OR_NETWORK = Pattern.compile("(" + V4 + "|" + V6 + ")(/\\d+)?");
    /** Matches only literal IP addresses, so that no header can cause a DNS look-up. */
    private static final Pattern HOP = Pattern.compile(
            "(?:^|\\bfor=\"?)(?:(" + V4 + ")(?::\\d+)?|\\[(" + V6 + ")](?::\\d+)?|(" + V6 + "))(?:$|[\";])",
            Pattern.CASE_INSENSITIVE);

    private final InetAddressSet trusted = new InetAddressSet();
    private final ForwardedRequestCustomizer jettyCustomizer = new ForwardedRequestCustomizer();
    private final HttpHeader hopsHeader;
    private final List<String> ignoredHeaders;

    /** @param useForwardedHeader true if the proxies write Forwarded, false if they write the X-Forwarded headers */
    Proxies(List<String> addresses, boolean useForwardedHeader) throws Refusal {
        for (String address : addresses) {
            trust(address);
        }
        hopsHeader = useForwardedHeader ? HttpHeader.FORWARDED : HttpHeader.X_FORWARDED_FOR;
        List<String> xForwarded =
                List.of("X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Port", "X-Forwarded-Proto");
        ignoredHeaders = useForwardedHeader ? xForwarded : List.of("Forwarded");
    }

    @Override
    public Request customize(Request request, HttpFields.Mutable responseHeaders) {
        if (!(request.getConnectionMetaData().getRemoteSocketAddress() instanceof InetSocketAddress peer)
                || !trusted.test(peer.getAddress())) {
            return request;
        }
        HttpFields headers = trustedHeaders(request.getHeaders());
        Request forwarded = jettyCustomizer.customize(
                new Request.Wrapper(request) {
                    @Override
                    public HttpFields getHeaders() {
                        return headers;
                    }
                },
                responseHeaders);
        // The client's scheme decides. Jetty would call a request secure if it reached the proxy as plain HTTP and only
        // the connection from the proxy uses TLS.
        return new Request.Wrapper(forwarded) {
            @Override
            public boolean isSecure() {
                String scheme = getHttpURI().getScheme();
                return HttpScheme.HTTPS.is(scheme) || HttpScheme.WSS.is(scheme);
            }
        };
    }

    private HttpFields trustedHeaders(HttpFields received) {
        HttpFields.Mutable headers = HttpFields.build(received);
        ignoredHeaders.forEach(headers::remove);
        List.of("X-Forwarded-Server", "X-Proxied-Https", "Proxy-auth-cert", "Proxy-ssl-id")
                .forEach(headers::remove);
        // Split at every comma, even inside quotes. Otherwise a client could send an unclosed quote to hide the hop
        // that the proxy appends.
        String[] hops = String.join(",", received.getValuesList(hopsHeader)).split(",", -1);
        int client = hops.length - 1;
        while (client > 0 && isTrustedProxy(hops[client].strip())) {
            client--;
        }
        if (client > 0) {
            headers.put(
                    hopsHeader,
                    String.join(",", List.of(hops).subList(client, hops.length)).strip());
        }
        return headers.asImmutable();
    }

    private boolean isTrustedProxy(String hop) {
        Matcher found = HOP.matcher(hop);
        if (!found.find()) {
            return false;
        }
        String v6 = found.group(2) == null ? found.group(3) : found.group(2);
        try {
            return trusted.test(InetAddress.getAllByName(v6 == null ? found.group(1) : "[" + v6 + "]")[0]);
        } catch (UnknownHostException malformed) {
            return false;
        }
    }

    private void trust(String address) throws Refusal {
        Refusal refusal = new Refusal(
                "proxies lists " + address + ", which is neither an address nor a network.",
                "Write them as 10.0.0.5, 10.0.0.0/8 or ::1.");
        if (!ADDRESS_OR_NETWORK.matcher(address).matches()) {
            throw refusal;
        }
        try {
            trusted.add(address);
        } catch (IllegalArgumentException e) {
            throw refusal;
        }
    }
}
