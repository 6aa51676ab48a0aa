package dev.berth.network;

import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.http.UriCompliance.Violation;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Request;

/** Takes the URIs that the Servlet specification allows and Jetty refuses. Encoded slashes and dots stay refused. */
final class UriRules {
    private UriRules() {}

    static void apply(HttpConfiguration http) {
        http.setUriCompliance(UriCompliance.DEFAULT.with("berth", Violation.AMBIGUOUS_PATH_ENCODING));
        http.setRedirectUriCompliance(null); // Where an app sends its users is the app's business.
        http.addCustomizer((request, responseHeaders) -> withoutEmptySegments(request));
    }

    /** Before routing and security, so that all of them see the one path. Jetty checks the result afresh. */
    private static Request withoutEmptySegments(Request request) {
        HttpURI sent = request.getHttpURI();
        if (!sent.hasViolation(Violation.AMBIGUOUS_EMPTY_SEGMENT)) {
            return request;
        }
        String path = sent.getPath().replaceAll("/{2,}", "/");
        HttpURI uri = HttpURI.from(sent.getScheme(), sent.getHost(), sent.getPort(), path, sent.getQuery(), null);
        return new Request.Wrapper(request) {
            @Override
            public HttpURI getHttpURI() {
                return uri;
            }
        };
    }
}
