package dev.berth.benchmark;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.berth.e2e.Berth;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.apache.commons.lang3.StringUtils;

/** Keeps 32 connections busy from one thread, so that the load takes no more than one core from the server. */
final class Throughput {
    private static final int CONNECTIONS = 32;
    private static final int LONGEST_HEAD = 512;
    private static final String LENGTH = "\r\nContent-Length: ";
    private static final String COOKIE = "\r\nSet-Cookie: ";

    private Throughput() {}

    /** The time that the load ran, divided by the number of answers. */
    static double microsPerRequest(int port, String path, double seconds) throws IOException {
        try (Selector selector = Selector.open()) {
            try {
                for (int n = 0; n < CONNECTIONS; n++) {
                    SocketChannel channel =
                            SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
                    Client client = new Client(channel, path);
                    channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, client);
                    client.ask();
                }
                return run(selector, seconds);
            } finally {
                for (SelectionKey key : selector.keys()) {
                    key.channel().close();
                }
            }
        }
    }

    /** The answers that are under way when the time is up are awaited too. */
    private static double run(Selector selector, double seconds) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
        long began = System.nanoTime();
        long answers = 0;
        for (int busy = CONNECTIONS; busy > 0; selector.selectedKeys().clear()) {
            if (selector.select(Berth.PATIENCE.toMillis()) == 0) {
                throw new IOException("a request under load got no answer");
            }
            boolean goesOn = Server.secondsSince(began) < seconds;
            for (SelectionKey key : selector.selectedKeys()) {
                Client client = (Client) key.attachment();
                if (client.readsToTheEnd(buffer)) {
                    answers++;
                    if (goesOn) {
                        client.ask();
                    } else {
                        busy--;
                    }
                }
            }
        }
        return Server.secondsSince(began) * 1e6 / answers;
    }

    /** One connection, which returns a cookie as a browser does. */
    private static final class Client {
        private final SocketChannel channel;
        private final String path;
        private byte[] request;
        private long bytesLeft;

        Client(SocketChannel channel, String path) {
            this.channel = channel;
            this.path = path;
            this.request = Connection.request(path, "");
        }

        void ask() throws IOException {
            channel.write(ByteBuffer.wrap(request));
        }

        boolean readsToTheEnd(ByteBuffer buffer) throws IOException {
            int count = channel.read(buffer.clear());
            if (count < 0) {
                throw new IOException("a connection was closed under load");
            }
            if (count > 0 && bytesLeft == 0) {
                byte[] head = new byte[Math.min(count, LONGEST_HEAD)];
                buffer.get(0, head);
                readHead(new String(head, US_ASCII));
            }
            bytesLeft -= count;
            return count > 0 && bytesLeft == 0;
        }

        private void readHead(String head) throws IOException {
            int end = head.indexOf("\r\n\r\n");
            if (!head.startsWith("HTTP/1.1 200") || end < 0 || !head.contains(LENGTH)) {
                throw new IOException("a request failed under load: " + head);
            }
            bytesLeft = end + 4L + Long.parseLong(StringUtils.substringBetween(head, LENGTH, "\r"));
            if (head.contains(COOKIE)) {
                request =
                        Connection.request(path, "Cookie: " + StringUtils.substringBetween(head, COOKIE, ";") + "\r\n");
            }
        }
    }
}
