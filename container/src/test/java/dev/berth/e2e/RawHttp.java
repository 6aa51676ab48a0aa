package dev.berth.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import org.eclipse.jetty.http.HttpTester;

/** Sends a request's target exactly as it is written. A client library would tidy it. */
public final class RawHttp {
    private RawHttp() {}

    public static HttpTester.Response get(Berth berth, String target, String... headers) {
        return send(berth, "GET", target, headers);
    }

    public static HttpTester.Response send(Berth berth, String method, String target, String... headers) {
        StringBuilder request = new StringBuilder(method + " " + target + " HTTP/1.1\r\nHost: localhost\r\n");
        for (String header : headers) {
            request.append(header).append("\r\n");
        }
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), berth.port())) {
            socket.setSoTimeout((int) Berth.PATIENCE.toMillis());
            socket.getOutputStream().write(request.append("\r\n").toString().getBytes(UTF_8));
            return HttpTester.parseResponse(HttpTester.from(socket.getInputStream()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
