package dev.berth.feature.leaks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.verdict.AppliedCure;
import dev.berth.core.verdict.Verdict;
import dev.berth.e2e.TestApp;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What lib/, other apps and the new generation use goes on working when a generation is cured. */
class BystandersIT {
    private static final TestApp LIBRARY = new TestApp().source(ForkedJvm.source("Lib", "", """
            public static final AtomicInteger TICKS = new AtomicInteger();
            public static final ThreadLocal<String> LOCAL = new ThreadLocal<>();
            public static final Map<Class<?>, String> NAMES = new ConcurrentHashMap<>();
            public static final BlockingQueue<Runnable> JOBS = new LinkedBlockingQueue<>();
            public static volatile Executor listener;
            public static volatile Object kept;
            public static ExecutorService pool;
            public static Timer timer;
            public static Thread hook;
            public static void startLazily() throws Exception {
                pool = Executors.newFixedThreadPool(1);
                pool.submit(() -> LOCAL.set("the library's")).get();
                timer = new Timer("lib-timer");
                Executors.newScheduledThreadPool(1)
                        .scheduleAtFixedRate(() -> TICKS.incrementAndGet(), 0, 5, TimeUnit.MILLISECONDS);
                new Thread(() -> {
                    try { while (true) JOBS.take().run(); } catch (InterruptedException e) {}
                }, "lib-loop").start();
                Runtime.getRuntime().addShutdownHook(hook = new Thread(() -> {}));
                java.sql.DriverManager.registerDriver((java.sql.Driver) java.lang.reflect.Proxy.newProxyInstance(
                        Lib.class.getClassLoader(), new Class<?>[] {java.sql.Driver.class}, (p, m, a) -> null));
                NAMES.put(String.class, "kept");
            }
            public static String check() throws Exception {
                var ran = new CountDownLatch(2);
                timer.schedule(new TimerTask() { public void run() { ran.countDown(); } }, 0);
                JOBS.add(ran::countDown);
                for (int seen = TICKS.get(), i = 0; TICKS.get() == seen; Thread.sleep(5)) {
                    if (i++ > 10_000) return "the scheduler has stopped";
                }
                return ran.await(60, TimeUnit.SECONDS) + " " + pool.submit(() -> LOCAL.get()).get() + " "
                        + Runtime.getRuntime().removeShutdownHook(hook) + " "
                        + java.sql.DriverManager.drivers().count() + " " + NAMES.values();
            }"""));

    private static ForkedJvm jvm;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        jvm = new ForkedJvm(home, "-XX:+UseSerialGC", "verdict-time=3s");
        jvm.load("shared#1", "", List.of(jvm.jar(LIBRARY)));
    }

    @AfterAll
    static void end() {
        jvm.close();
    }

    private static void start(String loader, String type, String start, String members) throws Exception {
        TestApp app = new TestApp().against(LIBRARY).source(ForkedJvm.source(type, start, members));
        jvm.load(loader, "shared#1", List.of(jvm.jar(app)));
        jvm.call(loader, type, "start");
    }

    @Test
    void whatALibraryStartedDuringTheAppsRequestKeepsRunning() throws Exception {
        start("lazy#1", "Lazy", """
                Lib.startLazily();
                Lib.timer.schedule(new TimerTask() { public void run() {} }, 0, 1000);
                Lib.NAMES.put(Lazy.class, "evicted");
                own.submit(() -> {}).get();""", "static ExecutorService own = Executors.newCachedThreadPool();");

        jvm.retire("lazy#1");

        assertThat(jvm.await("lazy#1", Verdict.UNLOADED).cures())
                .filteredOn(cured -> cured.cure().equals("executors"))
                .hasSize(1);
        assertThat(jvm.call("shared#1", "Lib", "check")).isEqualTo("true the library's true 1 [kept]");
    }

    @Test
    void anotherAppsExecutorKeepsTheThreadThatThisAppStartedForIt() throws Exception {
        start("other#1", "Other", "Lib.listener = pool;", """
                static ExecutorService pool = Executors.newFixedThreadPool(1);
                public static String check() throws Exception { return pool.submit(() -> "runs").get(); }""");
        start("caller#1", "Caller", "Lib.listener.execute(Thread::yield); Lib.listener = null;", "");

        jvm.retire("caller#1");

        jvm.await("caller#1", Verdict.UNLOADED);
        assertThat(jvm.call("other#1", "Other", "check")).isEqualTo("runs");
    }

    @Test
    void theNewGenerationKeepsWhatItRegistered() throws Exception {
        String start = """
                Authenticator.setDefault(authenticator);
                System.setErr(err = new PrintStream(new FilterOutputStream(System.err) {}, true));
                Logger.getLogger("").addHandler(handler);
                Security.addProvider(new Crypto());
                System.getProperties().put("shop", handler);
                pool.submit(() -> {}).get();""";
        String members = """
                static Authenticator authenticator = new Authenticator() {};
                static Handler handler = new StreamHandler() {};
                static ExecutorService pool = Executors.newFixedThreadPool(1);
                static PrintStream err;
                public static class Crypto extends Provider {
                    public Crypto() { super("shop", "1", ""); put("MessageDigest.SHOP", "app.Shop"); } }
                public static String check() throws Exception {
                    System.err.println("still printed");
                    return List.of(Authenticator.getDefault() == authenticator, System.err == err,
                            List.of(Logger.getLogger("").getHandlers()).contains(handler),
                            Security.getProvider("shop") instanceof Crypto,
                            System.getProperties().get("shop") == handler, !pool.isShutdown()).toString();
                }""";
        start("shop#1", "Shop", start, members);
        start("shop#2", "Shop", start, members);

        jvm.retire("shop#1");

        jvm.await("shop#1", Verdict.UNLOADED);
        assertThat(jvm.call("shop#2", "Shop", "check")).isEqualTo("[true, true, true, true, true, true]");
        assertThat(jvm.log()).contains("still printed");
    }

    @Test
    void anotherAppsDefaultComesBack() throws Exception {
        String start = "CookieHandler.setDefault(own);";
        String members = """
                static CookieHandler own = new CookieManager() {};
                public static boolean check() { return CookieHandler.getDefault() == own; }""";
        start("first#1", "Cookies", start, members);
        start("second#1", "Cookies", start, members);

        jvm.retire("second#1");

        jvm.await("second#1", Verdict.UNLOADED);
        assertThat(jvm.call("first#1", "Cookies", "check")).isEqualTo("true");
    }

    @Test
    void aCleanerActionDoesNotRunWhileALibraryHoldsItsObject() throws Exception {
        start("held#1", "Held", """
                Cleaner.create().register(Lib.kept = new Object(), () -> System.err.println("freed too soon"));""", "");

        jvm.retire("held#1");

        jvm.await("held#1", Verdict.RETAINED);
        assertThat(jvm.log()).doesNotContain("freed too soon");
    }

    @Test
    void executorsFinishTheirQueuesAndWhatTheyHandToEachOther() throws Exception {
        start(
                "busy#1",
                "Busy",
                """
                second.submit(() -> {}).get();
                var done = new AtomicInteger();
                for (int i = 0; i < 20; i++) {
                    first.submit(() -> {
                        Thread.sleep(30);
                        return second.submit(() -> System.err.println("finished " + done.incrementAndGet()));
                    });
                }""",
                "static ExecutorService first = Executors.newFixedThreadPool(1), second = Executors.newFixedThreadPool(1);");

        jvm.retire("busy#1");

        assertThat(jvm.await("busy#1", Verdict.UNLOADED).cures())
                .extracting(AppliedCure::action)
                .noneMatch(action -> action.contains("dropping"));
        assertThat(jvm.log()).contains("finished 20");
    }
}
