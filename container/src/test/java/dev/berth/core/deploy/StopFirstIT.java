package dev.berth.core.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Load;
import dev.berth.e2e.TestApp;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Apps that cannot run beside themselves. */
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

    @Test
    void aFileLock() throws Exception {
        redeploysWithNoFailedRequest("lock", locking("v1", "lock", ""), locking("v2", "lock", ""));
        berth.awaitLog("lock#2 cannot run beside lock#1", "lock#3 serving");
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
        redeploysWithNoFailedRequest(
                "port",
                TestApp.version("v1").onStart(listen).onStop(close),
                TestApp.version("v2").onStart(listen).onStop(close));
        berth.awaitLog("port#2 cannot run beside port#1");
    }

    @Test
    void anMBeanThatTheAppNeverUnregisters() throws Exception {
        String register = """
                java.lang.management.ManagementFactory.getPlatformMBeanServer().registerMBean(
                        new javax.management.StandardMBean(new Runnable() { public void run() {} }, Runnable.class),
                        new javax.management.ObjectName("shop:type=Stock"));""";
        redeploysWithNoFailedRequest(
                "mbean",
                TestApp.version("v1").onStart(register),
                TestApp.version("v2").onStart(register));
        berth.awaitLog("mbean#2 cannot run beside mbean#1");
    }

    @Test
    void aNativeLibraryWhichIsFreeOnlyOnceTheOldLoaderHasUnloaded() throws Exception {
        String name = System.mapLibraryName("syslookup");
        Path library = Files.copy(Path.of(System.getProperty("java.home"), "lib", name), berth.home.resolve(name));
        String load = "System.load(\"" + library + "\");";
        redeploysWithNoFailedRequest(
                "jni",
                TestApp.version("v1").onStart(load),
                TestApp.version("v2").onStart(load));
        berth.awaitLog("jni#2 cannot run beside jni#1", "jni#1 unloaded");
    }

    @Test
    void thePreviousSnapshotStartsAgainWhereTheNewOneFailsAfterTheStop() throws Exception {
        berth.drop("back", locking("v1", "back", "")).awaitText("/back/version", "v1");
        try (Load load = new Load(berth, "/back/version", 2)) {
            berth.drop("back", locking("v2", "back", "channel.close(); throw new IllegalStateException(\"broken\");"));
            berth.awaitLog("back#4 serving", "back#3 refused; back#4 serves the previous snapshot.");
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
                    assertThat(berth.log()).containsPattern("left#3 refused; left#\\d serves the previous snapshot"));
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
        redeploysWithNoFailedRequest("solo", locking("v1", "solo", ""), locking("v2", "solo", ""));
        assertThat(berth.log()).doesNotContainPattern("solo#\\d cannot run beside");
    }
}
