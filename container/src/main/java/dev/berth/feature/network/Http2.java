package dev.berth.feature.network;

import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http2.server.HTTP2ServerConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Request;

/**
 * Sets up HTTP/2 with the same limits as HTTP/1.1. When one request's headers are too large, Jetty closes the
 * connection with all of its other requests. So Jetty gets a higher limit, and this class refuses only that request.
 */
final class Http2 {
    private static final int EXTRA_HEADER_BYTES = 48 * 1024;

    private Http2() {}

    /** Copies the configuration, which must be complete by now. */
    static ConnectionFactory connectionFactory(HttpConfiguration http1) {
        int limit = http1.getRequestHeaderSize();
        HttpConfiguration http = new HttpConfiguration(http1);
        http.setRequestHeaderSize(limit + EXTRA_HEADER_BYTES);
        http.addCustomizer((request, responseHeaders) -> checkSize(request, limit));
        HTTP2ServerConnectionFactory factory = new HTTP2ServerConnectionFactory(http);
        factory.setConnectProtocolEnabled(false); // Browsers then open WebSockets over HTTP/1.1, as they do on Tomcat.
        return factory;
    }

    private static Request checkSize(Request request, int limit) {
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
