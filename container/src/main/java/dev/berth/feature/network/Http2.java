package dev.berth.feature.network;

import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http2.server.HTTP2ServerConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Request;

/**
 * HTTP/2 with the limits of HTTP/1.1. At headers that are too large Jetty would drop the connection with all of its
 * requests, so it is told a larger limit, and the one request is refused here.
 */
final class Http2 {
    private static final int MARGIN = 48 * 1024;

    private Http2() {}

    /** Copies the configuration, which must be complete by now. */
    static ConnectionFactory like(HttpConfiguration http1) {
        int limit = http1.getRequestHeaderSize();
        HttpConfiguration http = new HttpConfiguration(http1);
        http.setRequestHeaderSize(limit + MARGIN);
        http.addCustomizer((request, responseHeaders) -> checked(request, limit));
        HTTP2ServerConnectionFactory factory = new HTTP2ServerConnectionFactory(http);
        factory.setConnectProtocolEnabled(false); // Browsers then open WebSockets over HTTP/1.1, as they do on Tomcat.
        return factory;
    }

    private static Request checked(Request request, int limit) {
        int size = String.valueOf(request.getHttpURI().getPathQuery()).length();
        if (size > limit) {
            throw new HttpException.RuntimeException(HttpStatus.URI_TOO_LONG_414);
        }
        for (HttpField field : request.getHeaders()) {
            size += field.getName().length() + String.valueOf(field.getValue()).length() + ": \r\n".length();
        }
        if (size > limit) {
            throw new HttpException.RuntimeException(HttpStatus.REQUEST_HEADER_FIELDS_TOO_LARGE_431);
        }
        return request;
    }
}
