package dev.berth.feature.leaks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.verdict.AppliedCure;
import dev.berth.core.verdict.RetiredLoader;
import dev.berth.core.verdict.Verdict;
import dev.berth.e2e.TestApp;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerdictsIT {
    /** Its field of an absent type, as from an optional dependency, hides all its fields from reflection. */
    private static final TestApp LIBRARY = new TestApp()
            .against(new TestApp().source("package app; class Absent {}"))
            .source(ForkedJvm.source("Lib", "", """
            static Absent absent;
            public static final Lib INSTANCE = new Lib();
            public final List<Object> listeners = new ArrayList<>();
            public static volatile boolean released;
            public static boolean spins() throws Exception {
                for (int look = 0; look < 100; look++, Thread.sleep(1)) {
                    for (Thread thread : Thread.getAllStackTraces().keySet()) {
                        if (thread.getName().equals("spinner") && thread.getState() != Thread.State.TIMED_WAITING) return true;
                    }
                }
                return false;
            }
            public static void hold(AtomicReference<Object> given, CountDownLatch began) {
                new Thread(() -> {
                    Object local = given.getAndSet(null);
                    began.countDown();
                    while (!released) java.util.concurrent.locks.LockSupport.park();
                    Reference.reachabilityFence(local);
                }).start();
            }
            public static void release() { INSTANCE.listeners.clear(); released = true; }"""));

    private static final TestApp APPS = new TestApp()
            .against(LIBRARY)
            .source(ForkedJvm.source("Healthy", "", ""))
            .source(ForkedJvm.source(
                    "Listener", "Lib.INSTANCE.listeners.add(new Listener());", "String secret = \"hunter2\";"))
            .source(ForkedJvm.source("Stubborn", """
                    Cleaner.create().register(Stubborn.class, () -> System.err.println("freed " + Lib.released));
                    new Thread(Stubborn::loop, "stubborn").start();""", """
                    static void loop() {
                        while (!Lib.released) { try { Thread.sleep(20); } catch (InterruptedException e) {} } }"""))
            .source(ForkedJvm.source("Spinner", "new Thread(Spinner::loop, \"spinner\").start();", """
                    static void loop() {
                        while (true) {
                            try { Thread.sleep(3_600_000); }
                            catch (InterruptedException e) { Thread.currentThread().interrupt(); } } }"""))
            .source(ForkedJvm.source("Stuck", """
                    var pool = Executors.newFixedThreadPool(1);
                    var began = new CountDownLatch(1);
                    pool.submit(() -> { began.countDown(); Thread.sleep(3_600_000); return 1; });
                    began.await();
                    for (int i = 0; i < 3; i++) pool.execute(() -> {});""", ""))
            .source(ForkedJvm.source("Hanging", """
                    Logger.getLogger("").addHandler(new Handler() {
                        public void publish(LogRecord line) {}
                        public void flush() {}
                        public void close() { try { Thread.sleep(3_600_000); } catch (InterruptedException e) {} } });
                    java.sql.DriverManager.registerDriver((java.sql.Driver) java.lang.reflect.Proxy.newProxyInstance(
                            Hanging.class.getClassLoader(), new Class<?>[] {java.sql.Driver.class}, (p, m, a) -> null),
                            () -> { throw new AssertionError("no"); });
                    Authenticator.setDefault(new Authenticator() {});""", ""))
            .source(ForkedJvm.source("Local", """
                    var began = new CountDownLatch(1);
                    Lib.hold(new AtomicReference<>(new Local()), began);
                    began.await();""", ""))
            .source(ForkedJvm.source("Filler", """
                    byte[] bytes = Filler.class.getResourceAsStream("Filler.class").readAllBytes();
                    var pool = ManagementFactory.getMemoryPoolMXBeans().stream()
                            .filter(each -> each.getName().equals("Metaspace")).findFirst().get();
                    while (pool.getUsage().getCommitted() < pool.getUsage().getMax() * 0.76) {
                        KEPT.add(java.lang.invoke.MethodHandles.lookup().defineHiddenClass(bytes, false));
                    }""", "static final List<Object> KEPT = new ArrayList<>();"))
            .source(ForkedJvm.source("Equal", "new Point(1).equals(new Point(2));", "record Point(int x) {}"));

    @TempDir
    Path home;

    private ForkedJvm jvm;

    @AfterEach
    void end() {
        jvm.close();
    }

    private void open(String... options) throws Exception {
        jvm = new ForkedJvm(home, options);
        jvm.load("shared#1", "", List.of(jvm.jar(LIBRARY)));
    }

    private void start(String loader, String type) throws Exception {
        jvm.load(loader, "shared#1", List.of(jvm.jar(APPS)));
        jvm.call(loader, type, "start");
    }

    private void startAndRetire(String loader, String type) throws Exception {
        start(loader, type);
        jvm.retire(loader);
    }

    @Test
    void aHealthyLoaderUnloadsUnderG1WithNoFullCollectionAndNoCure() throws Exception {
        open("-XX:+UseG1GC", "verdict-time=80s");

        startAndRetire("shop#1", "Healthy");

        assertThat(jvm.await("shop#1", Verdict.UNLOADED).cures()).isEmpty();
        assertThat(jvm.log()).contains("shop#1 unloaded: 1 class" + System.lineSeparator());
        jvm.await(() -> assertThat(jvm.unloaded("Healthy")).isOne());
        assertThat(jvm.collections()).doesNotContain("Pause Full");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"-XX:+UseZGC", "-XX:+UseSerialGC -XX:+DisableExplicitGC", "-XX:+UseG1GC -XX:+DisableExplicitGC"})
    void bothVerdictsComeUnderOtherCollectors(String flags) throws Exception {
        open(flags.split(" ", -1));

        startAndRetire("shop#1", "Healthy");
        startAndRetire("blog#1", "Listener");

        jvm.await("shop#1", Verdict.UNLOADED);
        assertThat(jvm.await("blog#1", Verdict.RETAINED).holder()).isEqualTo("app.Lib.listeners holds it");
    }

    @Test
    void aChainNamesEachReferenceOnceAndTheVerdictChangesWhenItLetsGo() throws Exception {
        open("-XX:+UseSerialGC");

        startAndRetire("shop#1", "Listener");
        RetiredLoader first = jvm.await("shop#1", Verdict.RETAINED);
        startAndRetire("shop#2", "Listener");
        jvm.await("shop#2", Verdict.RETAINED);

        assertThat(first.markedChain())
                .containsExactly(
                        "static app.Lib.INSTANCE -> app.Lib",
                        "app.Lib.listeners -> java.util.ArrayList   <-- likely culprit",
                        "java.util.ArrayList.elementData -> java.lang.Object[]",
                        "an element of java.lang.Object[] -> app.Listener",
                        "which holds the retired loader, since that defined app.Listener");
        assertThat(first.culprit()).isOne();
        assertThat(jvm.log())
                .contains(
                        "shop#1 retained: app.Lib.listeners holds it; 1 class", "Take the app's object out of app.Lib")
                .contains("The chain is the same as that of shop#1.")
                .containsOnlyOnce("likely culprit")
                .doesNotContain("hunter2");

        jvm.call("shared#1", "Lib", "release");

        assertThat(jvm.await("shop#1", Verdict.UNLOADED).chain()).isEmpty();
        jvm.await("shop#2", Verdict.UNLOADED);
    }

    @Test
    void aThreadThatWillNotEndIsShownAndCleanersWaitForIt() throws Exception {
        open("-XX:+UseSerialGC", "cure-time=200ms");

        startAndRetire("shop#1", "Stubborn");

        RetiredLoader report = jvm.await("shop#1", Verdict.RETAINED);
        assertThat(report.holder()).isEqualTo("thread \"stubborn\" will not end");
        assertThat(report.chain()).anyMatch(line -> line.startsWith("  at app.Stubborn.loop(Stubborn.java:"));
        jvm.call("shared#1", "Lib", "release");
        jvm.await(() -> assertThat(jvm.log()).contains("freed true").doesNotContain("freed false"));
        jvm.await("shop#1", Verdict.UNLOADED);
    }

    @Test
    void aThreadThatKeepsItsInterruptIsNotLeftSpinning() throws Exception {
        open("-XX:+UseSerialGC", "cure-time=1s");

        startAndRetire("shop#1", "Spinner");

        jvm.await("shop#1", Verdict.RETAINED);
        jvm.await(() -> assertThat(jvm.call("shared#1", "Lib", "spins")).isEqualTo("false"));
    }

    @Test
    void workThatIsDroppedIsCountedAndABrokenCureStopsNoOther() throws Exception {
        open("-XX:+UseSerialGC", "cure-time=200ms");

        startAndRetire("stuck#1", "Stuck");
        startAndRetire("hanging#1", "Hanging");

        jvm.await("stuck#1", Verdict.UNLOADED);
        assertThat(jvm.await("hanging#1", Verdict.UNLOADED).cures())
                .extracting(AppliedCure::cure)
                .contains("defaults");
        assertThat(jvm.log())
                .contains("interrupting 1 task, and dropping 3 queued tasks")
                .contains("the cure jdbc-drivers failed", "the cure log-handlers has hung");
    }

    @Test
    void aLoaderInALocalVariableIsRetainedWithNoChain() throws Exception {
        open("-XX:+UseSerialGC", "verdict-time=500ms");

        startAndRetire("shop#1", "Local");

        RetiredLoader report = jvm.await("shop#1", Verdict.RETAINED);
        assertThat(report.holder()).contains("no chain was found");
        assertThat(report.advice()).contains("local variables", "GC.heap_dump");
    }

    /** Alone in its JVM, since the JDK's cache holds only the record that was compared last. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRecordsEqualsLeaksUnlessItsOneCureIsOn(boolean on) throws Exception {
        open("-XX:+UseSerialGC", on ? "" : "cures-off=method-handles, soft-references", on ? "" : "verdict-time=1ms");

        startAndRetire("shop#1", "Equal");

        RetiredLoader report = jvm.await("shop#1", on ? Verdict.UNLOADED : Verdict.RETAINED);
        assertThat(report.toString()).contains(on ? "method-handles" : "ObjectMethods");
    }

    @Test
    void aRetainedLoaderBringsAWarningWhenMetaspaceIsShort() throws Exception {
        open("-XX:+UseSerialGC", "-XX:MaxMetaspaceSize=48m");
        start("shop#1", "Listener");
        jvm.call("shop#1", "Filler", "start");

        jvm.retire("shop#1");

        jvm.await(() -> assertThat(jvm.log()).containsPattern("Metaspace is filling up: \\d+ of 48 MiB in use"));
    }
}
