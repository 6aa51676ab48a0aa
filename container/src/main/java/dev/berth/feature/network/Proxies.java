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
 * Believes forwarded headers as far as the listed proxies wrote them. A proxy passes on what it does not set and
 * appends to what it does, so Jetty alone, which reads every kind of header and the first hop, would believe the client.
 */
final class Proxies implements HttpConfiguration.Customizer {
    private static final String OCTET = "(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)";
    private static final String V4 = "(?:" + OCTET + "\\.){3}" + OCTET;
    private static final String V6 = "\\p{XDigit}*:[\\p{XDigit}:.]+";
    private static final Pattern LISTED = Pattern.compile("(" + V4 + "|" + V6 + ")(/\\d+)?");
    /** Literal addresses only, so that no header can cause a name look-up. */
    private static final Pattern HOP = Pattern.compile(
            "(?:^|\\bfor=\"?)(?:(" + V4 + ")(?::\\d+)?|\\[(" + V6 + ")](?::\\d+)?|(" + V6 + "))(?:$|[\";])",
            Pattern.CASE_INSENSITIVE);

    private final InetAddressSet trusted = new InetAddressSet();
    private final ForwardedRequestCustomizer jetty = new ForwardedRequestCustomizer();
    private final HttpHeader chain;
    private final List<String> unwanted;

    /** @param standard whether the proxies write Forwarded, and not the X-Forwarded headers */
    Proxies(List<String> addresses, boolean standard) throws Refusal {
        for (String address : addresses) {
            trust(address);
        }
        chain = standard ? HttpHeader.FORWARDED : HttpHeader.X_FORWARDED_FOR;
        List<String> legacy = List.of("X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Port", "X-Forwarded-Proto");
        unwanted = standard ? legacy : List.of("Forwarded");
    }

    @Override
    public Request customize(Request request, HttpFields.Mutable responseHeaders) {
        if (!(request.getConnectionMetaData().getRemoteSocketAddress() instanceof InetSocketAddress peer)
                || !trusted.test(peer.getAddress())) {
            return request;
        }
        HttpFields headers = vouchedFor(request.getHeaders());
        Request forwarded = jetty.customize(
                new Request.Wrapper(request) {
                    @Override
                    public HttpFields getHeaders() {
                        return headers;
                    }
                },
                responseHeaders);
        // Jetty would call a request secure that came to the proxy as plain HTTP and goes on from there over TLS.
        return new Request.Wrapper(forwarded) {
            @Override
            public boolean isSecure() {
                String scheme = getHttpURI().getScheme();
                return HttpScheme.HTTPS.is(scheme) || HttpScheme.WSS.is(scheme);
            }
        };
    }

    private HttpFields vouchedFor(HttpFields received) {
        HttpFields.Mutable headers = HttpFields.build(received);
        unwanted.forEach(headers::remove);
        List.of("X-Forwarded-Server", "X-Proxied-Https", "Proxy-auth-cert", "Proxy-ssl-id")
                .forEach(headers::remove);
        // Quotes are not heeded, since a client's open quote would swallow the hop that the proxy appends.
        String[] hops = String.join(",", received.getValuesList(chain)).split(",", -1);
        int client = hops.length - 1;
        while (client > 0 && isProxy(hops[client].strip())) {
            client--;
        }
        if (client > 0) {
            headers.put(
                    chain,
                    String.join(",", List.of(hops).subList(client, hops.length)).strip());
        }
        return headers.asImmutable();
    }

    private boolean isProxy(String hop) {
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
        if (!LISTED.matcher(address).matches()) {
            throw refusal;
        }
        try {
            trusted.add(address);
        } catch (IllegalArgumentException e) {
            throw refusal;
        }
    }
}
