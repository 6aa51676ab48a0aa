package dev.berth.core.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Gate;
import dev.berth.e2e.Load;
import dev.berth.e2e.TestApp;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clashes between generations that overlap, and versions that are refused once the serving one has stopped. */
class StopFirstIT {
    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        berth = new Berth(home).start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    private static TestApp locking(String version, String file, String then) {
        return TestApp.version(version)
                .onStart("""
                        var channel = java.nio.channels.FileChannel.open(
                                Path.of("%s"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                        channel.lock();
                        context.setAttribute("held", channel);
                        %s""".formatted(berth.home.resolve(file), then))
                .onStop("if (context.getAttribute(\"held\") instanceof Closeable held) held.close();");
    }

    private static void redeploysWithNoFailedRequest(String app, TestApp first, TestApp second) throws Exception {
        berth.drop(app, first).awaitText("/" + app + "/version", "v1");
        try (Load load = new Load(berth, "/" + app + "/version", 2)) {
            berth.drop(app, second).awaitText("/" + app + "/version", "v2");
            load.awaitMore();
        }
    }

    private static void fallsBackFromAnOverlap(String app, TestApp first, TestApp second) throws Exception {
        berth.appSettings(app, "stop-first=false");
        redeploysWithNoFailedRequest(app, first, second);
    }

    @Test
    void aFileLock() throws Exception {
        fallsBackFromAnOverlap("lock", locking("v1", "lock", ""), locking("v2", "lock", ""));
        berth.awaitLog("lock#3 starts after lock#1 stops, since lock#2 was denied a file lock", "lock#3 serving");
    }

    @Test
    void aPortWhoseExceptionLostItsCause() throws Exception {
        String listen = """
                try {
                    var socket = new java.net.ServerSocket(
                            Integer.getInteger("taken", 0), 1, java.net.InetAddress.getLoopbackAddress());
                    System.setProperty("taken", "" + socket.getLocalPort());
                    context.setAttribute("held", socket);
                } catch (IOException e) {
                    throw new IllegalStateException("cannot listen: " + e.getMessage());
                }""";
        String close = "if (context.getAttribute(\"held\") instanceof Closeable held) held.close();";
        fallsBackFromAnOverlap(
                "port",
                TestApp.version("v1").onStart(listen).onStop(close),
                TestApp.version("v2").onStart(listen).onStop(close));
        berth.awaitLog("port#3 starts after port#1 stops, since port#2 was denied a port");
    }

    @Test
    void anMBeanThatTheAppNeverUnregisters() throws Exception {
        String register = """
                java.lang.management.ManagementFactory.getPlatformMBeanServer().registerMBean(
                        new javax.management.StandardMBean(new Runnable() { public void run() {} }, Runnable.class),
                        new javax.management.ObjectName("shop:type=Stock"));""";
        fallsBackFromAnOverlap(
                "mbean",
                TestApp.version("v1").onStart(register),
                TestApp.version("v2").onStart(register));
        berth.awaitLog("mbean#3 starts after mbean#1 stops, since mbean#2 was denied the name of an MBean");
    }

    @Test
    void aNativeLibraryWhichIsFreeOnlyOnceTheOldLoaderHasUnloaded() throws Exception {
        String name = System.mapLibraryName("syslookup");
        Path library = Files.copy(Path.of(System.getProperty("java.home"), "lib", name), berth.home.resolve(name));
        String load = "System.load(\"" + library + "\");";
        fallsBackFromAnOverlap(
                "jni",
                TestApp.version("v1").onStart(load),
                TestApp.version("v2").onStart(load));
        berth.awaitLog("jni#3 starts after jni#1 stops, since jni#2 was denied a native library", "jni#1 unloaded");
    }

    @Test
    void thePreviousSnapshotStartsAgainWhereTheNewOneFailsAfterTheStop() throws Exception {
        berth.drop("back", locking("v1", "back", "")).awaitText("/back/version", "v1");
        try (Load load = new Load(berth, "/back/version", 2)) {
            berth.drop("back", locking("v2", "back", "channel.close(); throw new IllegalStateException(\"broken\");"));
            berth.awaitLog("back#3 serving", "back#2 refused; back#3 serves the previous snapshot.");
            load.awaitMore();
        }
        assertThat(berth.text("/back/version")).isEqualTo("v1");
    }

    /** No listener hears of the end of a start that failed, so only a collection frees its lock. */
    @Test
    void thePreviousSnapshotStartsAgainThoughTheFailedOneLeftItsLockBehind() throws Exception {
        berth.drop("left", locking("v1", "left", "")).awaitText("/left/version", "v1");
        try (Load load = new Load(berth, "/left/version", 2)) {
            berth.drop("left", locking("v2", "left", "throw new IllegalStateException(\"broken\");"));
            berth.await(() ->
                    assertThat(berth.log()).containsPattern("left#2 refused; left#\\d serves the previous snapshot"));
            load.awaitMore();
        }
        assertThat(berth.text("/left/version")).isEqualTo("v1");
    }

    @Test
    void thePreviousSnapshotReturnsToItsOwnSharedLoader(@TempDir Path home) throws Exception {
        TestApp library = new TestApp().source("package lib; public class Prices {}");
        try (Berth own = new Berth(home)) {
            own.lib("prices.jar", library)
                    .appSettings("shop", "stop-first=true")
                    .drop("shop", TestApp.version("v1").against(library).onStart("new lib.Prices();"))
                    .start();
            own.lib("prices.jar", new TestApp().source("package lib; public class Other {}"));
            own.awaitLog("shop#2 refused; shop#3 serves the previous snapshot.");
            assertThat(own.text("/shop/version")).isEqualTo("v1");
        }
    }

    @Test
    void theSettingChoosesThatOrderOutright() throws Exception {
        berth.appSettings("solo", "stop-first=true");
        redeploysWithNoFailedRequest("solo", TestApp.version("v1"), TestApp.version("v2"));
        assertThat(berth.log()).contains("solo#2 starts after solo#1 stops, since stop-first is true");
    }

    @Test
    void aMessageThatSoundsLikeALockLeavesTheServingGenerationAlone() throws Exception {
        berth.drop("sounds", TestApp.version("v1")).awaitText("/sounds/version", "v1");

        berth.drop(
                "sounds",
                TestApp.version("v2").onStart("throw new IOException(\"Could not acquire change log lock\");"));

        berth.awaitLog("sounds#2 refused; sounds#1 keeps serving.");
    }

    @Test
    void soDoesAPortThatAnotherProcessHolds() throws Exception {
        berth.drop("foreign", TestApp.version("v1")).awaitText("/foreign/version", "v1");
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String listen = "new java.net.ServerSocket(%d, 1, java.net.InetAddress.getLoopbackAddress());";

            berth.drop("foreign", TestApp.version("v2").onStart(listen.formatted(taken.getLocalPort())));

            berth.awaitLog("foreign#2 refused; foreign#1 keeps serving.");
        }
    }

    /** The app takes its lock on first use, and remembers for good that it could not. */
    @Test
    void aClashInAnEarlyRequestRestartsTheNewGenerationOnceTheOldOneIsGone() throws Exception {
        Gate slow = new Gate(berth);
        Gate start = new Gate(berth);
        String store = """
                package app;
                class Store {
                    static final java.nio.channels.FileLock LOCK = open();

                    static java.nio.channels.FileLock open() {
                        try {
                            return new FileOutputStream("late.lock").getChannel().lock();
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    }
                }""";
        String use = "out.print(Store.LOCK.isValid());";
        berth.drop("late", TestApp.version("v1").source(store).servlet("Use", "/use", use + slow.code()));
        berth.awaitText("/late/version", "v1");
        berth.drop(
                "late",
                TestApp.version("v2").source(store).servlet("Use", "/use", use).onStart(start.code()));
        start.awaitReached();
        var first = CompletableFuture.supplyAsync(() -> berth.text("/late/use"));
        slow.awaitReached();
        start.open();
        berth.awaitText("/late/version", "v2");

        assertThat(berth.get("/late/use").statusCode()).isEqualTo(500);
        slow.open();

        assertThat(first.join()).isEqualTo("true");
        berth.awaitLog("late#3 starts after late#2 stops, since that was denied a file lock", "late#3 serving");
        assertThat(berth.text("/late/use")).isEqualTo("true");
    }

    @Test
    void aClashWithARetainedLoaderRestartsAGenerationOnlyOnce(@TempDir Path home) throws Exception {
        TestApp keeper = new TestApp().source("package lib; public class Keeper { public static Object kept; }");
        String lock = """
                try {
                    var lock = new FileOutputStream("kept.lock").getChannel().lock();
                    lib.Keeper.kept = new Object[] {this, lock};
                } catch (java.nio.channels.OverlappingFileLockException optional) {
                }""";
        try (Berth own = new Berth(home).lib("keeper.jar", keeper)) {
            own.drop("shop", TestApp.version("v1").against(keeper).onStart(lock))
                    .start();
            own.drop("shop", TestApp.version("v2").against(keeper).onStart(lock));
            own.awaitLog("shop#1 retained");

            own.drop("shop", TestApp.version("v3").against(keeper).onStart(lock));
            own.awaitText("/shop/version", "v3");

            own.await(() -> assertThat(own.cli("status").out()).doesNotContain("pending"));
            assertThat(own.log()).doesNotContain("shop#6");
        }
    }

    @Test
    void anAppThatBeginsToTransformItsClassesStartsAgainWithNonePreloaded() throws Exception {
        String transform = """
                getClass().getClassLoader().getClass()
                        .getMethod("addTransformer", java.lang.instrument.ClassFileTransformer.class)
                        .invoke(getClass().getClassLoader(), new java.lang.instrument.ClassFileTransformer() {});""";
        berth.appSettings("weaver", "stop-first=true");

        redeploysWithNoFailedRequest(
                "weaver", TestApp.version("v1"), TestApp.version("v2").onStart(transform));

        berth.awaitLog("weaver#3 serving");
    }

    @Test
    void aStartThatIgnoresItsInterruptDoesNotDelayThePreviousSnapshot(@TempDir Path home) throws Exception {
        try (Berth own = new Berth(home).settings("stop-time=30m")) {
            own.appSettings("shop", "stop-first=true", "start-time=5s")
                    .drop("shop", TestApp.version("v1"))
                    .start();

            own.drop("shop", TestApp.version("v2").onStart("new java.util.concurrent.CompletableFuture<>().join();"));

            own.awaitLog("shop#2 refused; shop#3 serves the previous snapshot. It did not start within 5 s.");
        }
    }

    @Test
    void aJarsFileSystemThatTheAppLeftOpenShowsTheNewJar() throws Exception {
        String read = """
                var uri = getClass().getResource("/note.txt").toURI();
                try {
                    java.nio.file.FileSystems.newFileSystem(uri, Map.of());
                } catch (java.nio.file.FileSystemAlreadyExistsException open) {
                }
                out.print(Files.readString(Path.of(uri)));""";
        berth.appSettings("zip", "stop-first=true");
        for (String version : List.of("v1", "v2")) {
            TestApp notes = new TestApp().file("note.txt", version);
            berth.drop("zip", new TestApp().servlet("Note", "/note", read).lib("notes.jar", notes));
            berth.awaitText("/zip/note", version);
        }
    }
}
