package dev.berth.tool.admin;

import dev.berth.tool.admin.Tokens.Role;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import org.eclipse.jetty.server.Request;

/** Checks the Host header, the origin and the token of a request before it reaches the API. */
final class AccessChecks {
    private final Set<String> allowedHosts = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Tokens tokens;

    AccessChecks(Tokens tokens, Collection<String> configuredHosts) {
        this.tokens = tokens;
        allowedHosts.addAll(Set.of("localhost", "127.0.0.1", "[::1]"));
        allowedHosts.addAll(configuredHosts);
    }

    /**
     * Prevents DNS rebinding. If another website pointed its own host name at this address, a browser would treat the
     * admin port as that website's origin.
     */
    void checkHost(AdminRequest call) throws Rejection {
        String host = Request.getServerName(call.request());
        if (!allowedHosts.contains(host) && !host.equals(Request.getLocalAddr(call.request()))) {
            throw new Rejection(
                    403, "The admin port does not answer to the name " + host + ".", "List it in admin-names.");
        }
    }

    /**
     * Refuses requests that a browser sends from another origin. The port is compared, because a deployed app's pages
     * have the same host. The scheme is not, because a proxy may have terminated TLS.
     */
    void checkOrigin(AdminRequest call) throws Rejection {
        String origin = call.header("Origin").replaceFirst("^https?://", "");
        String fetchSite = call.header("Sec-Fetch-Site");
        String ownAuthority = call.request().getHttpURI().getAuthority();
        if (!(origin.isEmpty() || origin.equalsIgnoreCase(ownAuthority))
                || fetchSite.equals("cross-site")
                || fetchSite.equals("same-site")) {
            throw new Rejection(
                    403, "Another site's page may not call the admin port.", "A proxy must pass the Host header on.");
        }
    }

    Role authenticate(AdminRequest call) throws Rejection {
        return tokens.roleOf(call.bearerToken()).orElseThrow(AccessChecks::unauthorized);
    }

    static Rejection unauthorized() {
        return new Rejection(
                401,
                "The token is missing, wrong or expired.",
                "For the page, run berth console. For the API, send data/.admin/token as Authorization: Bearer.");
    }
}
