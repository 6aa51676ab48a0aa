package dev.berth.core.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A version that exhausts the heap harms only itself, and Berth is never alive but dead. */
class ExhaustionIT {
    private static final String HOARD = """
            package app;
            public class Hoard {
                static final Queue<Object> ALL = new ConcurrentLinkedQueue<>();
                static void fill() { while (true) ALL.add(new long[20]); }
            }""";
    private static final String DEAF = """
            new Thread(() -> {
                while (true) try { Thread.sleep(3_600_000); } catch (InterruptedException ignored) {}
            }).start();""";

    @TempDir
    Path home;

    static Stream<Arguments> starts() {
        return Stream.of(
                arguments("auto", "Hoard.fill();"),
                arguments("true", "Hoard.fill();"),
                arguments("auto", "new Thread(Hoard::fill).start(); new CountDownLatch(1).await();"),
                arguments("auto", DEAF + "Hoard.fill();"),
                arguments("auto", """
                        for (var pool = Executors.newFixedThreadPool(2); pool != null; ) {
                            long[] job = new long[500];
                            pool.submit(() -> { Thread.sleep(200); return job; });
                        }"""));
    }

    /** A full heap strikes any thread of the JVM at random, and now and then Berth can only end. So it gets three tries. */
    @ParameterizedTest
    @MethodSource("starts")
    void aStartThatExhaustsTheHeapIsRefusedAndItsMemoryFreed(String stopFirst, String start) throws Exception {
        for (int attempt = 1; ; attempt++) {
            try (Berth berth = new Berth(Files.createDirectory(home.resolve("attempt-" + attempt)))) {
                assertRecovers(berth, stopFirst, start);
                return;
            } catch (Exception | AssertionError failure) {
                if (attempt == 3) {
                    throw failure;
                }
            }
        }
    }

    private static void assertRecovers(Berth berth, String stopFirst, String start) throws Exception {
        String useHalf = "out.print(Collections.nCopies(64, 1).stream().map(n -> new long[120_000]).toList().size());";
        berth.jvm("-Xmx128m")
                .settings("cure-time=1s")
                .appSettings("shop", "stop-first=" + stopFirst)
                .drop("shop", TestApp.version("v1"))
                .drop("other", TestApp.version("v1").servlet("Half", "/half", useHalf))
                .start();

        berth.drop("shop", TestApp.version("v2").source(HOARD).onStart(start));

        berth.awaitLog("shop#2 refused", "Its start exhausted the heap");
        berth.await(() -> assertThat(berth.log()).containsPattern("shop#2 (unloaded|retained)"));
        berth.awaitText("/other/half", "64");
        berth.awaitText("/shop/version", "v1");
        berth.drop("shop", TestApp.version("v3")).awaitText("/shop/version", "v3");
        berth.stop();
    }

    @Test
    void berthEndsWhereItsHeapStaysFull() throws Exception {
        String fill = "new Thread(() -> { while (true) try { Hoard.fill(); } catch (Error full) {} }).start();";
        try (Berth berth = new Berth(home).jvm("-Xmx64m")) {
            berth.drop("shop", new TestApp().source(HOARD).servlet("Fill", "/fill", fill))
                    .start();
            ProcessHandle process = ProcessHandle.of(berth.pid()).orElseThrow();

            var unused = HttpClient.newHttpClient()
                    .sendAsync(
                            HttpRequest.newBuilder(URI.create(berth.url("/shop/fill")))
                                    .build(),
                            BodyHandlers.discarding());

            process.onExit().get(Berth.PATIENCE.toSeconds() + 60, TimeUnit.SECONDS);
            assertThat(berth.exitStatus()).isEqualTo(3);
            assertThat(berth.log()).contains("Berth ends, since its heap has been full");
        }
    }
}
