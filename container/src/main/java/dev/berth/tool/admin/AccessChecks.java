package dev.berth.tool.admin;

import dev.berth.tool.admin.Tokens.Role;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import org.eclipse.jetty.server.Request;

/** The checks that stand between a request and the API. */
final class AccessChecks {
    private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Tokens tokens;

    AccessChecks(Tokens tokens, Collection<String> ownNames) {
        this.tokens = tokens;
        names.addAll(Set.of("localhost", "127.0.0.1", "[::1]"));
        names.addAll(ownNames);
    }

    /** A site that points its own name at this address would otherwise count as the same origin in a browser. */
    void checkHost(AdminRequest call) throws Rejection {
        String host = Request.getServerName(call.request());
        if (!names.contains(host) && !host.equals(Request.getLocalAddr(call.request()))) {
            throw new Rejection(
                    403, "The admin port does not answer to the name " + host + ".", "List it in admin-names.");
        }
    }

    /** The port counts, since a hosted app's page has the same host. The scheme may be a proxy's. */
    void checkOrigin(AdminRequest call) throws Rejection {
        String origin = call.header("Origin").replaceFirst("^https?://", "");
        String site = call.header("Sec-Fetch-Site");
        String own = call.request().getHttpURI().getAuthority();
        if (!(origin.isEmpty() || origin.equalsIgnoreCase(own))
                || site.equals("cross-site")
                || site.equals("same-site")) {
            throw new Rejection(
                    403, "Another site's page may not call the admin port.", "A proxy must pass the Host header on.");
        }
    }

    Role identify(AdminRequest call) throws Rejection {
        return tokens.roleOf(call.bearer()).orElseThrow(AccessChecks::noToken);
    }

    static Rejection noToken() {
        return new Rejection(
                401,
                "The token is missing, wrong or expired.",
                "For the page, run berth console. For the API, send data/.admin/token as Authorization: Bearer.");
    }
}
