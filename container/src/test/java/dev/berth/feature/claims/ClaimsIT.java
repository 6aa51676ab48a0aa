package dev.berth.feature.claims;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Load;
import dev.berth.e2e.Published;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What an app does decides the order of its redeploy. All run with default settings. */
class ClaimsIT {
    private static final String POOL = "java.util.concurrent.Executors.newSingleThreadScheduledExecutor()";
    private static final String SECONDS = "java.util.concurrent.TimeUnit.SECONDS";
    private static final String LOOPBACK = "java.net.InetAddress.getLoopbackAddress()";

    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        String library = System.mapLibraryName("syslookup");
        Files.copy(Path.of(System.getProperty("java.home"), "lib", library), home.resolve("native.so"));
        berth = new Berth(home).jvm("-Xmx256m").start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    static Stream<Arguments> claims() {
        return Stream.of(
                arguments(
                        "jni",
                        "System.load(new File(\"native.so\").getAbsolutePath());",
                        "has loaded the native library native.so"),
                arguments(
                        "stream",
                        "context.setAttribute(\"a\", new FileOutputStream(\"orders.db\"));",
                        "has orders.db open for writing"),
                arguments(
                        "random",
                        "context.setAttribute(\"a\", new RandomAccessFile(\"app.log\", \"rw\"));",
                        "has app.log open for writing"),
                arguments("written", "Files.writeString(Path.of(\"counter\"), \"1\");", "has written counter"),
                arguments(
                        "moved",
                        "Files.move(Files.createTempFile(Path.of(\".\"), \"a\", \"\"), Path.of(\"state\"), StandardCopyOption.ATOMIC_MOVE);",
                        "has written state"),
                arguments("folder", "Files.createDirectories(Path.of(\"spool\"));", "has created spool"),
                arguments(
                        "lock",
                        "context.setAttribute(\"a\", new FileOutputStream(\"lock\", true).getChannel().lock());",
                        "holds a file lock"),
                arguments(
                        "own",
                        "new FileOutputStream(context.getRealPath(\"/own.log\"), true).close();",
                        "keeps own.log under its root"),
                arguments(
                        "port",
                        "context.setAttribute(\"a\", new java.net.ServerSocket(0, 1, " + LOOPBACK + "));",
                        "listens on port "),
                arguments(
                        "provider",
                        "java.security.Security.addProvider(new java.security.Provider(\"Own\", \"1\", \"\") {});",
                        "has added the security provider Own"),
                arguments("mbean", """
                        java.lang.management.ManagementFactory.getPlatformMBeanServer().registerMBean(
                                new javax.management.StandardMBean(new Runnable() { public void run() {} }, Runnable.class),
                                new javax.management.ObjectName("shop:type=Stock"));""", "has registered the MBean shop:type=Stock"),
                arguments("driver", """
                        java.sql.DriverManager.registerDriver((java.sql.Driver) java.lang.reflect.Proxy.newProxyInstance(
                                getClass().getClassLoader(), new Class<?>[] {java.sql.Driver.class}, (p, m, a) -> switch (m.getName()) {
                                    case "hashCode" -> 1;
                                    case "equals" -> p == a[0];
                                    default -> null;
                                }));""", "has registered the JDBC driver "),
                arguments(
                        "property",
                        "System.setProperty(\"shop.mode\", \"live\");",
                        "has set the system property shop.mode"),
                arguments(
                        "program",
                        "context.setAttribute(\"a\", new ProcessBuilder(\"cat\").start());",
                        "runs the program cat"),
                arguments("zone", "TimeZone.setDefault(TimeZone.getDefault());", "has set the default TimeZone"),
                arguments(
                        "root",
                        "System.getProperties().putAll(Map.of(\"webapp.root\", context.getRealPath(\"/\")));",
                        "has published its root in the system property webapp.root"),
                arguments(
                        "default",
                        "java.net.Authenticator.setDefault(new java.net.Authenticator() {});",
                        "has made app.OnStart$1 a default of the JVM"),
                arguments(
                        "rate",
                        "context.setAttribute(\"a\", " + POOL + ".scheduleAtFixedRate(() -> {}, 1, 1, " + SECONDS
                                + "));",
                        "runs the job app.OnStart"),
                arguments(
                        "timer",
                        "new Timer().schedule(new TimerTask() { public void run() {} }, 1000, 1000);",
                        "runs the job app.OnStart$1"),
                arguments(
                        "delayed",
                        "java.util.concurrent.CompletableFuture.delayedExecutor(1, " + SECONDS + ").execute(() -> {});",
                        "runs the job app.OnStart"),
                arguments(
                        "wrapped",
                        "java.util.concurrent.CompletableFuture.runAsync(() -> {}, java.util.concurrent.CompletableFuture.delayedExecutor(1, "
                                + SECONDS + "));",
                        "runs the job app.OnStart"),
                arguments("found", "Files.createDirectories(Path.of(\"deploy\"));", "has created deploy"),
                arguments("mkdirs", "new File(\"deploy\").mkdirs();", "has created deploy"),
                arguments("loop", """
                        var running = new java.util.concurrent.CountDownLatch(1);
                        new Thread(() -> {
                            running.countDown();
                            while (!Thread.interrupted()) java.util.concurrent.locks.LockSupport.parkNanos(100_000_000);
                        }, "billing").start();
                        running.await();""", "runs app.OnStart in thread \"billing\""),
                arguments("heap", """
                        var cache = new ArrayList<long[]>();
                        while (cache.size() < Runtime.getRuntime().maxMemory() * 55 / 100 / 8040) cache.add(new long[1000]);
                        context.setAttribute("cache", cache);""", "needs more heap than fits twice"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("claims")
    void anAppWithAClaimStopsFirst(String app, String start, String claim) throws Exception {
        assertStopsFirst(app, version -> noting(app, version, start), claim);
    }

    static Stream<Arguments> harmless() {
        return Stream.of(
                arguments("plain", ""),
                arguments(
                        "image",
                        "javax.imageio.ImageIO.write(new java.awt.image.BufferedImage(9, 9, 1), \"png\", new ByteArrayOutputStream());"),
                arguments(
                        "reads",
                        "Files.readAllBytes(Path.of(\"native.so\")); context.setAttribute(\"a\", new RandomAccessFile(\"native.so\", \"r\"));"),
                arguments(
                        "appends",
                        "new File(\"logs\").mkdirs(); context.setAttribute(\"a\", new FileWriter(\"logs/app.log\", true));"),
                arguments(
                        "temp",
                        "context.setAttribute(\"a\", new FileWriter(new File((File) context.getAttribute(ServletContext.TEMPDIR), \"a\")));"),
                arguments(
                        "scratch",
                        "Files.writeString(Files.createTempDirectory(Path.of(\".\"), \"a\").resolve(\"b\"), \"\");"),
                arguments("closed", "new java.net.ServerSocket(0, 1, " + LOOPBACK + ").close();"),
                arguments("cancelled", POOL + ".scheduleAtFixedRate(() -> {}, 1, 1, " + SECONDS + ").cancel(false);"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("harmless")
    void anAppWithNoneOverlaps(String app, String start) throws Exception {
        assertOverlaps(app, version -> noting(app, version, start));
    }

    @Test
    void aPoolsHousekeepingIsNoClaim() throws Exception {
        List<Path> jars = Published.jars("com.zaxxer:HikariCP:6.3.0", "com.h2database:h2:2.3.232");
        String start = """
                var pool = new com.zaxxer.hikari.HikariDataSource();
                pool.setDriverClassName("org.h2.Driver");
                pool.setJdbcUrl("jdbc:h2:mem:");
                pool.getConnection().close();
                context.setAttribute("pool", pool);""";

        assertOverlaps("pool", version -> noting("pool", version, start).libs(jars));
    }

    @Test
    void aCronJobOfSpringIsAClaimBeforeItHasEverRun() throws Exception {
        List<Path> jars = Published.jars("org.springframework:spring-context:6.2.8");
        String start =
                "context.setAttribute(\"a\", new org.springframework.context.annotation.AnnotationConfigApplicationContext(Billing.class));";
        String billing = """
                package app;
                @org.springframework.scheduling.annotation.EnableScheduling
                public class Billing {
                    @org.springframework.scheduling.annotation.Scheduled(cron = "0 0 3 29 2 *")
                    public void charge() {}
                }""";

        assertStopsFirst(
                "cron",
                version -> noting("cron", version, start).source(billing).libs(jars),
                "runs the job app.Billing.charge");
    }

    @Test
    void soIsQuartz() throws Exception {
        List<Path> jars = Published.jars("org.quartz-scheduler:quartz:2.5.2");
        String start = "org.quartz.impl.StdSchedulerFactory.getDefaultScheduler().start();";

        assertStopsFirst(
                "quartz", version -> noting("quartz", version, start).libs(jars), "runs a scheduler in thread");
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void soIsALoopInAVirtualThread() throws Exception {
        String start = """
                var running = new java.util.concurrent.CountDownLatch(1);
                Runnable loop = () -> {
                    running.countDown();
                    while (!Thread.interrupted()) java.util.concurrent.locks.LockSupport.parkNanos(100_000_000);
                };
                Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, loop);
                running.await();""";

        assertStopsFirst("virtual", version -> noting("virtual", version, start), "runs app.OnStart in ");
    }

    @Test
    void soIsAJobInAJarWhateverItsName() throws Exception {
        TestApp jobs = new TestApp()
                .source("package com.acme; public class CartExpiry implements Runnable { public void run() {} }");
        String start = POOL + ".scheduleAtFixedRate(new com.acme.CartExpiry(), 1, 1, " + SECONDS + ");";

        assertStopsFirst(
                "jar",
                version -> noting("jar", version, start).lib("jobs.jar", jobs),
                "runs the job com.acme.CartExpiry");
    }

    @Test
    void aNativeLibraryOfLibIsAClaimOnlyWhenLibChanges(@TempDir Path home) throws Exception {
        TestApp library = new TestApp()
                .source("package lib; public class Native { static { System.load(\"%s\"); } }"
                        .formatted(berth.home.resolve("native.so")));
        TestApp app = new TestApp().against(library).onStart("new lib.Native();");
        try (Berth own = new Berth(home).lib("native.jar", library).drop("shop", app)) {
            own.start().drop("shop", app.file("changed.txt", ""));
            own.awaitLog("shop#2 starts beside shop#1", "shop#2 serving");

            own.lib("other.jar", new TestApp().file("a", ""));

            own.awaitLog("shop#3 starts after shop#2 stops, since that runs on a lib/ that has loaded");
        }
    }

    @Test
    void statusGivesTheOrderAndItsReason() throws Exception {
        assertStopsFirst(
                "told",
                version -> noting("told", version, "Files.writeString(Path.of(\"told\"), \"\");"),
                "has written told");

        assertThat(berth.cli("status").out()).contains("told#2 starts after told#1 stops, since that has written told");
    }

    @Test
    void aDriverOfLibOutlastsAGenerationThatDeregistersAllThatItSees(@TempDir Path home) throws Exception {
        Path h2 = Published.jars("com.h2database:h2:2.3.232").get(0);
        String connect = "out.print(java.sql.DriverManager.getConnection(\"jdbc:h2:mem:\").isValid(1));";
        String cleanUp = """
                for (var driver : Collections.list(java.sql.DriverManager.getDrivers())) {
                    java.sql.DriverManager.deregisterDriver(driver);
                }""";
        try (Berth own = new Berth(home)) {
            own.put("lib/h2.jar", Files.readAllBytes(h2))
                    .drop("other", new TestApp().servlet("Db", "/db", connect))
                    .drop(
                            "shop",
                            TestApp.version("v1").servlet("Db", "/db", connect).onStop(cleanUp))
                    .start();
            assertThat(own.text("/shop/db")).isEqualTo("true");

            own.drop("shop", TestApp.version("v2").servlet("Db", "/db", connect));
            own.awaitLog("shop#1 unloaded");

            assertThat(own.text("/shop/db")).isEqualTo("true");
            assertThat(own.text("/other/db")).isEqualTo("true");
        }
    }

    @FunctionalInterface
    private interface AppVersions {
        TestApp make(String version) throws IOException;
    }

    /** An app that appends its start and its stop to APP.events. */
    private static TestApp noting(String app, String version, String start) {
        String note = "try (var events = new FileWriter(\"" + app + ".events\", true)) { events.write(\"%s\\n\"); }";
        return TestApp.version(version)
                .onStart(note.formatted("start " + version) + start)
                .onStop(note.formatted("stop " + version));
    }

    private static void assertStopsFirst(String app, AppVersions versions, String claim) throws Exception {
        assertThat(redeploy(app, versions)).containsExactly("start v1", "stop v1", "start v2");
        assertThat(berth.log()).contains("%1$s#2 starts after %1$s#1 stops, since that %2$s".formatted(app, claim));
    }

    private static void assertOverlaps(String app, AppVersions versions) throws Exception {
        assertThat(redeploy(app, versions)).as(berth.log()).containsExactly("start v1", "start v2", "stop v1");
        assertThat(berth.log()).contains("%1$s#2 starts beside %1$s#1, since that claims nothing".formatted(app));
    }

    /** Redeploys under load, and returns the app's events. */
    private static List<String> redeploy(String app, AppVersions versions) throws Exception {
        Path events = berth.home.resolve(app + ".events");
        berth.drop(app, versions.make("v1")).awaitText("/" + app + "/version", "v1");
        try (Load load = new Load(berth, "/" + app + "/version", 2)) {
            berth.drop(app, versions.make("v2")).awaitText("/" + app + "/version", "v2");
            load.awaitMore();
        }
        berth.await(() -> assertThat(events).content().contains("stop v1"));
        return Files.readAllLines(events);
    }
}
