package dev.berth.core.deploy;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Gate;
import dev.berth.e2e.TestApp;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An app that hangs, wherever it does, holds nothing up for long. */
class TimeLimitsIT {
    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        berth = new Berth(home)
                .settings("drain-time=300ms", "hold-time=300ms", "stop-time=3s")
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void aRequestIsHeldOnlyForTheHoldTime() throws Exception {
        Gate gate = new Gate(berth);
        berth.drop("late", TestApp.version("v1").onStart(gate.code()));
        gate.awaitReached();
        assertThat(berth.get("/late/version").statusCode()).isEqualTo(503);
        gate.open();
        berth.awaitText("/late/version", "v1");
    }

    @Test
    void aRequestThatOutlastsTheDrainIsInterruptedAndTheLoaderUnloads() throws Exception {
        Gate gate = new Gate(berth);
        berth.drop("stuck", TestApp.version("v1").servlet("Stuck", "/stuck", gate.code()));
        berth.awaitText("/stuck/version", "v1");
        var answer = supplyAsync(() -> berth.get("/stuck/stuck"), job -> new Thread(job).start());
        gate.awaitReached();

        berth.drop("stuck", TestApp.version("v2"));
        berth.awaitLog("stuck#1 cuts off 1 request", "stuck#1 unloaded");
        assertThat(answer.get().statusCode()).isGreaterThanOrEqualTo(500);
    }

    @Test
    void aStopThatHangsIsGivenUpAndTheLoaderUnloads() throws Exception {
        Gate gate = new Gate(berth);
        berth.drop("cling", TestApp.version("v1").onStop(gate.code())).awaitText("/cling/version", "v1");
        berth.drop("cling", TestApp.version("v2"));
        gate.awaitReached();
        berth.drop("cling", TestApp.version("v3")).awaitText("/cling/version", "v3");
        berth.awaitLog("cling#1 is retired all the same. It did not stop within 3 s", "cling#1 unloaded");
    }

    @Test
    void aStartThatHangsIsRefusedWithThePlace() throws Exception {
        berth.appSettings("hang", "start-time=5s").drop("warm", TestApp.version("v1"));
        berth.awaitText("/warm/version", "v1");
        berth.drop("hang", TestApp.version("v1").onStart("Thread.sleep(600_000);"));
        berth.awaitLog("hang#1 refused", "It did not start within 5 s. It was at app.OnStart.run");
        berth.awaitLog("hang#1 unloaded");
        assertThat(berth.get("/hang/version").statusCode()).isEqualTo(503);
    }
}
