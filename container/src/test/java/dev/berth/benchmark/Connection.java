package dev.berth.benchmark;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.berth.e2e.Berth;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;
import org.eclipse.jetty.http.HttpTester;

/** One keep-alive connection. An HTTP client library would hide a dropped request by trying again. */
final class Connection implements AutoCloseable {
    private final Socket socket;
    private final HttpTester.Input input;

    Connection(int port) throws IOException {
        this(SocketFactory.getDefault(), port);
    }

    Connection(SocketFactory sockets, int port) throws IOException {
        socket = sockets.createSocket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout((int) Berth.PATIENCE.toMillis());
        input = HttpTester.from(socket.getInputStream());
    }

    /** Headers are whole lines, each with its line end. */
    static byte[] request(String path, String headers) {
        return ("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n" + headers + "\r\n").getBytes(US_ASCII);
    }

    HttpTester.Response get(String path, String headers) throws IOException {
        socket.getOutputStream().write(request(path, headers));
        return answerTo(path);
    }

    HttpTester.Response send(String method, String path, String headers, byte[] body) throws IOException {
        String head = "%s %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %s\r\n%s\r\n"
                .formatted(method, path, body.length, headers);
        socket.setTcpNoDelay(true);
        socket.getOutputStream().write(head.getBytes(US_ASCII));
        socket.getOutputStream().write(body);
        return answerTo(path);
    }

    private HttpTester.Response answerTo(String path) throws IOException {
        HttpTester.Response response = HttpTester.parseResponse(input);
        if (response == null) {
            throw new EOFException("no answer to " + path);
        }
        return response;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
