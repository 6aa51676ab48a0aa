package dev.berth.network;

import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.http.UriCompliance.Violation;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Request;

/** Takes the URIs that the Servlet specification allows and Jetty refuses. Encoded slashes and dots stay refused. */
final class UriRules {
    private static final UriCompliance ALLOWED = UriCompliance.DEFAULT.with("berth", Violation.AMBIGUOUS_PATH_ENCODING);

    private UriRules() {}

    static void apply(HttpConfiguration http) {
        http.setUriCompliance(ALLOWED);
        http.setRedirectUriCompliance(null); // Where an app sends its users is the app's business.
        http.addCustomizer((request, responseHeaders) -> withoutEmptySegments(request));
    }

    /** Before routing and security, so that all of them see the one path. */
    private static Request withoutEmptySegments(Request request) {
        HttpURI sent = request.getHttpURI();
        if (!sent.hasViolation(Violation.AMBIGUOUS_EMPTY_SEGMENT)) {
            return request;
        }
        HttpURI uri = compacted(sent);
        // Jetty refuses the request as it was sent. An encoded slash must never get past, for it would evade
        // constraints.
        if (!uri.getViolations().stream().allMatch(ALLOWED::allows)) {
            return request;
        }
        return new Request.Wrapper(request) {
            @Override
            public HttpURI getHttpURI() {
                return uri;
            }
        };
    }

    /** Parsed anew, since a URI that is made from parts is neither checked nor normalised. */
    private static HttpURI compacted(HttpURI sent) {
        try {
            return HttpURI.build(sent.getPath().replaceAll("/{2,}", "/"))
                    .scheme(sent.getScheme())
                    .host(sent.getHost())
                    .port(sent.getPort())
                    .query(sent.getQuery())
                    .asImmutable();
        } catch (IllegalArgumentException aboveTheRoot) {
            return sent;
        }
    }
}
