package dev.berth.benchmark;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/** Keeps 32 connections busy from one thread, so that the load takes no more than one core from the server. */
final class Throughput {
    private static final int CONNECTIONS = 32;
    private static final byte[] REQUEST = Connection.request("/app0/version", "");

    private Throughput() {}

    /** The time that the load ran, divided by the number of answers. */
    static double microsPerRequest(int port, double seconds) throws IOException {
        try (Selector selector = Selector.open()) {
            try {
                for (int n = 0; n < CONNECTIONS; n++) {
                    SocketChannel channel =
                            SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
                    channel.configureBlocking(false)
                            .register(selector, SelectionKey.OP_READ, ByteBuffer.allocate(4096));
                    channel.write(ByteBuffer.wrap(REQUEST));
                }
                return run(selector, seconds);
            } finally {
                for (SelectionKey key : selector.keys()) {
                    key.channel().close();
                }
            }
        }
    }

    private static double run(Selector selector, double seconds) throws IOException {
        long began = System.nanoTime();
        long answers = 0;
        while (Server.secondsSince(began) < seconds) {
            selector.select(100);
            for (SelectionKey key : selector.selectedKeys()) {
                answers += askAgainIfAnswered((SocketChannel) key.channel(), (ByteBuffer) key.attachment()) ? 1 : 0;
            }
            selector.selectedKeys().clear();
        }
        return Server.secondsSince(began) * 1e6 / answers;
    }

    private static boolean askAgainIfAnswered(SocketChannel channel, ByteBuffer buffer) throws IOException {
        boolean closed = channel.read(buffer) < 0;
        String answer = new String(buffer.array(), buffer.arrayOffset(), buffer.position(), US_ASCII);
        if (closed || (answer.contains("\r\n") && !answer.startsWith("HTTP/1.1 200"))) {
            throw new IOException("a request failed under load: " + answer);
        }
        if (!answer.endsWith("\r\n\r\n" + BenchmarkApps.FIRST_VERSION)) {
            return false;
        }
        buffer.clear();
        channel.write(ByteBuffer.wrap(REQUEST));
        return true;
    }
}
