package dev.berth.feature.leaks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.verdict.Verdict;
import dev.berth.e2e.TestApp;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cures and chains where the walk meets a large map, or a class that reflection cannot read. */
class LargeHeapIT {
    private static final TestApp OPTIONAL = new TestApp().source("package optional; public class Absent {}");
    private static final TestApp LIBRARY = new TestApp().against(OPTIONAL).source(ForkedJvm.source("Lib", """
            for (long n = 0; n < 2_000_000; n++) CACHE.put(n, new long[2]);""", """
            static final Map<Long, Object> CACHE = new HashMap<>();
            public static final List<Object> LISTENERS = new ArrayList<>();
            public static String mail() throws Exception {
                return ((ExecutorService) CACHE.computeIfAbsent(3_000_000L, key -> Executors.newFixedThreadPool(1)))
                        .submit(() -> "sent").get();
            }
            public static final ExecutorService POOL = Executors.newCachedThreadPool();
            public static String poll() throws Exception { return POOL.submit(() -> "polled").get(); }
            public static class Odd { static optional.Absent first; public static Object later; }"""));

    private static ForkedJvm jvm;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        jvm = new ForkedJvm(home, "-Xmx320m", "-XX:+UseSerialGC", "cure-time=1s");
        jvm.load("shared#1", "", List.of(jvm.jar(LIBRARY)));
        jvm.call("shared#1", "Lib", "start");
    }

    @AfterAll
    static void end() {
        jvm.close();
    }

    private static void runAndRetire(String type, String start) throws Exception {
        TestApp app = new TestApp().against(LIBRARY).source(ForkedJvm.source(type, start, ""));
        jvm.load(type + "#1", "shared#1", List.of(jvm.jar(app)));
        jvm.call(type + "#1", type, "start");
        jvm.retire(type + "#1");
    }

    @Test
    void aPoolAtTheFarEndOfTheMapKeepsRunningAndTheAppsOwnIsShutDown() throws Exception {
        runAndRetire("Pools", "Lib.mail(); Executors.newFixedThreadPool(1).submit(Thread::yield).get();");

        assertThat(jvm.await("Pools#1", Verdict.UNLOADED).cures())
                .filteredOn(cured -> cured.cure().equals("executors"))
                .hasSize(1);
        assertThat(jvm.call("shared#1", "Lib", "mail")).isEqualTo("sent");
    }

    @Test
    void aShallowLeakGetsItsChain() throws Exception {
        runAndRetire("Listens", "Lib.LISTENERS.add(new Listens());");

        assertThat(jvm.await("Listens#1", Verdict.RETAINED).holder()).contains("app.Lib.LISTENERS");
    }

    @Test
    void soDoesOneInAStaticFieldAfterOneWhoseTypeIsMissing() throws Exception {
        runAndRetire("Late", "Lib.Odd.later = new Late();");

        assertThat(jvm.await("Late#1", Verdict.RETAINED).holder()).contains("app.Lib$Odd.later");
    }

    @Test
    void anObjectThatWouldShutDownAPoolOfLibIsNotClosed() throws Exception {
        runAndRetire("Polls", """
                class Poller implements AutoCloseable, Runnable {
                    static Poller kept;
                    final ExecutorService given = Lib.POOL;
                    final Thread thread = new Thread(this);
                    public void run() { try { Thread.sleep(3_600_000); } catch (InterruptedException stopped) {} }
                    public void close() { thread.interrupt(); given.shutdown(); }
                }
                (Poller.kept = new Poller()).thread.start();""");

        jvm.await("Polls#1", Verdict.UNLOADED);
        assertThat(jvm.call("shared#1", "Lib", "poll")).isEqualTo("polled");
    }
}
