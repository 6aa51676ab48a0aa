package dev.berth.core.routing;

import dev.berth.core.engine.CanonicalPath;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpScheme;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.http.UriCompliance.Violation;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Request;

/** Normalises a request's path and scheme before anything else looks at them. */
final class UriRules {
    /** Jetty refuses {@code %25} in case something decodes a path twice. In Berth nothing does. */
    private static final UriCompliance ALLOWED =
            UriCompliance.DEFAULT.with("berth", Violation.AMBIGUOUS_PATH_ENCODING, Violation.ILLEGAL_PATH_CHARACTERS);

    /** What RFC 3986 allows in a path, and the brackets that browsers leave as they are. */
    private static final Pattern LEGAL_PATH = Pattern.compile("[\\w\\-.~!$&'()*+,;=:@/%\\[\\]]*");

    private UriRules() {}

    static void apply(HttpConfiguration http) {
        http.setUriCompliance(ALLOWED);
        http.setRedirectUriCompliance(null); // Where an app sends its users is the app's business.
        http.addCustomizer((request, responseHeaders) -> withSchemeOfConnection(withNormalPath(request)));
    }

    private static Request withNormalPath(Request request) {
        HttpURI sent = request.getHttpURI();
        String path = sent.getPath();
        if (path == null || !path.startsWith("/")) {
            return request; // OPTIONS * and CONNECT, which reach no app.
        }
        if (sent.hasViolation(Violation.ILLEGAL_PATH_CHARACTERS)
                && !LEGAL_PATH.matcher(path).matches()) {
            throw new HttpException.RuntimeException(
                    HttpStatus.BAD_REQUEST_400, "The path has a character that must be encoded");
        }
        String normal = normalize(path);
        if (normal.equals(path) || isRefusedByJetty(sent)) {
            return request;
        }
        return Request.serveAs(
                request, HttpURI.build(sent, normal).query(sent.getQuery()).asImmutable());
    }

    private static String normalize(String path) {
        try {
            return CanonicalPath.normalize(path);
        } catch (IllegalArgumentException refused) {
            throw new HttpException.RuntimeException(HttpStatus.BAD_REQUEST_400, refused.getMessage());
        }
    }

    /** Jetty checks the URI after this class has seen it, and a new URI would hide a fragment, for example. */
    private static boolean isRefusedByJetty(HttpURI sent) {
        return sent.getViolations().stream()
                .anyMatch(violation -> violation != Violation.AMBIGUOUS_EMPTY_SEGMENT && !ALLOWED.allows(violation));
    }

    /** Jetty would take {@code GET https://host/} for secure on a plain connection. */
    private static Request withSchemeOfConnection(Request request) {
        boolean secure = request.getConnectionMetaData().isSecure();
        HttpScheme scheme = secure ? HttpScheme.HTTPS : HttpScheme.HTTP;
        if (scheme.is(request.getHttpURI().getScheme())) {
            return request;
        }
        HttpURI uri = HttpURI.build(request.getHttpURI()).scheme(scheme).asImmutable();
        return new Request.Wrapper(request) {
            @Override
            public HttpURI getHttpURI() {
                return uri;
            }

            @Override
            public boolean isSecure() {
                return secure;
            }
        };
    }
}
