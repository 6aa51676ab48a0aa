package dev.berth.feature.leaks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import dev.berth.junit.internal.BerthProcess.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cures in the real server, on each way that a loader retires. */
class RetirementIT {
    @Test
    void curesRunForARedeployARefusedVersionAndAReplacedLibrary(@TempDir Path home) throws Exception {
        TestApp library = new TestApp().source("""
                package lib;
                public class Clock { public static final Timer TIMER = new Timer("lib-clock", true); }""");
        TestApp shop = TestApp.version("1").against(library).servlet("Cart", "/cart", """
                lib.Clock.TIMER.purge();
                class Holder { static final ThreadLocal<Object> CART = new ThreadLocal<>(); }
                Holder.CART.set(List.of(this));""");
        try (Berth berth =
                new Berth(home).lib("clock.jar", library).drop("shop", shop).start()) {
            berth.text("/shop/cart");

            berth.drop("shop", TestApp.version("2"));
            berth.awaitLog("shop#1 unloaded", "clearing thread-local app.Cart");
            assertThat(berth.log()).doesNotContain("stopping timer");

            berth.drop("shop", new TestApp().onStart("""
                    new Timer("half-started").schedule(new TimerTask() { public void run() {} }, 0, 1000);
                    throw new IllegalStateException();"""));
            berth.awaitLog("shop#3 unloaded", "stopping timer \"half-started\"");

            berth.drop("shop", TestApp.version("4")).awaitText("/shop/version", "4");
            berth.lib("clock.jar", new TestApp().file("empty.txt", ""));
            berth.awaitLog("shared#1 unloaded", "stopping timer \"lib-clock\"");
            berth.await(() -> assertThat(berth.unloaded("lib.Clock")).isOne());
        }
    }

    @Test
    void atShutdownAnExecutorThatTheAppLeftStillEmptiesItsQueue(@TempDir Path home) throws Exception {
        TestApp shop = TestApp.version("1").source("""
                package app;
                @WebListener
                public class Mailer implements ServletContextListener {
                    public void contextDestroyed(ServletContextEvent event) {
                        var outbox = java.util.concurrent.Executors.newSingleThreadExecutor();
                        outbox.submit(() -> { Thread.sleep(1500); return null; });
                        outbox.execute(() -> System.out.println("sent " + new Object() {}.getClass().getName()));
                    }
                }""");
        try (Berth berth = new Berth(home).drop("shop", shop).start()) {
            berth.stop();

            assertThat(berth.log()).containsSubsequence("sent app.Mailer$1", "Berth has stopped");
        }
    }

    @Test
    void anUnknownCureIsRefusedWithTheNames(@TempDir Path home) throws Exception {
        Result result = new Berth(home).settings("cures-off=timer").cli("serve", "--port", "0", "--admin-port", "0");

        assertThat(result.err()).contains("cures-off", "must be all, or some of shutdown-hooks");
        assertThat(result.exit()).isEqualTo(2);
    }
}
