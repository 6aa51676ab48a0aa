package dev.berth.core.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Gate;
import dev.berth.e2e.TestApp;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.CRC32;
import org.eclipse.jetty.http.HttpTester;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a client's bytes are split and timed, the app gets each of them once and in order. */
class ReadAheadIT {
    private static final int[] SIZES = {0, 1, 100, 4000, 4096, 4097, 9000, 70_000};

    private static Berth berth;
    private static Gate gate;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home);
        gate = new Gate(berth);
        TestApp app = new TestApp().servlet("Sum", "/sum", """
                        Thread.sleep(request.getIntHeader("Pause"));
                        var sum = new java.util.zip.CRC32();
                        sum.update(request.getInputStream().readAllBytes());
                        out.print(sum.getValue());""").servlet("Deaf", "/deaf", gate.code());
        berth.drop("app", app).start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void pipelinedRequestsInRandomPiecesAreAllAnswered(int seed) throws IOException {
        Random random = new Random(seed);
        ByteArrayOutputStream requests = new ByteArrayOutputStream();
        List<String> expected = new ArrayList<>();
        for (int n = 0; n < 60; n++) {
            byte[] body = new byte[SIZES[random.nextInt(SIZES.length)]];
            random.nextBytes(body);
            requests.write(head("/app/sum", body.length, random.nextInt(3)));
            requests.write(body);
            CRC32 sum = new CRC32();
            sum.update(body);
            expected.add(String.valueOf(sum.getValue()));
        }

        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), berth.port())) {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout((int) Berth.PATIENCE.toMillis());
            byte[] all = requests.toByteArray();
            for (int sent = 0; sent < all.length; ) {
                int piece = Math.min(all.length - sent, 1 + random.nextInt(random.nextBoolean() ? 60 : 6000));
                socket.getOutputStream().write(all, sent, piece);
                sent += piece;
                LockSupport.parkNanos(random.nextBoolean() ? 0 : random.nextInt(1_000_000));
            }
            socket.shutdownOutput();

            HttpTester.Input answers = HttpTester.from(socket.getInputStream());
            for (String sum : expected) {
                assertThat(HttpTester.parseResponse(answers).getContent()).isEqualTo(sum);
            }
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void aBodyThatTheAppDoesNotReadIsLeftWithTheClient() throws IOException {
        int length = 200 << 20;
        try (SocketChannel channel =
                SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), berth.port()))) {
            channel.write(ByteBuffer.wrap(head("/app/deaf", length, 0)));
            gate.awaitReached();
            channel.configureBlocking(false);

            long sent = 0;
            for (int refusals = 0; refusals < 100 && sent < length; ) {
                int taken = channel.write(ByteBuffer.allocate(1000));
                sent += taken;
                refusals = taken == 0 ? refusals + 1 : 0;
                LockSupport.parkNanos(taken == 0 ? 1_000_000 : 0);
            }

            assertThat(sent).isLessThan(length / 2);
        } finally {
            gate.open();
        }
    }

    private static byte[] head(String path, int length, int pause) {
        return "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %s\r\nPause: %s\r\n\r\n"
                .formatted(path, length, pause)
                .getBytes(UTF_8);
    }
}
