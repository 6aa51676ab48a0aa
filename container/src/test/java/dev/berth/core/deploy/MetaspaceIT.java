package dev.berth.core.deploy;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Gate;
import dev.berth.e2e.TestApp;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetaspaceIT {
    /** Takes 40 MiB of Metaspace. */
    private static TestApp large(String version, Gate gate) {
        return TestApp.version(version)
                .servlet("Slow", "/slow", gate.code())
                .source("package app; class Filler { static int n; static void fill() { %s } }"
                        .formatted("n += 7;".repeat(5000)))
                .onStart("""
                        byte[] bytes = getClass().getResourceAsStream("Filler.class").readAllBytes();
                        var pool = java.lang.management.ManagementFactory.getMemoryPoolMXBeans().stream()
                                .filter(each -> each.getName().equals("Metaspace")).findFirst().get();
                        long goal = pool.getUsage().getUsed() + (40 << 20);
                        while (pool.getUsage().getUsed() < goal) {
                            java.lang.invoke.MethodHandles.lookup().defineHiddenClass(
                                    bytes, false, java.lang.invoke.MethodHandles.Lookup.ClassOption.STRONG);
                        }""");
    }

    @Test
    void aStartThatWouldNotFitWaitsForARetiredLoaderToUnload(@TempDir Path home) throws Exception {
        try (Berth berth = new Berth(home).jvm("-XX:MaxMetaspaceSize=128m").settings("drain-time=1h")) {
            Gate gate = new Gate(berth);
            berth.drop("shop", large("v1", gate)).start();
            var slow = supplyAsync(() -> berth.text("/shop/slow"), job -> new Thread(job).start());
            gate.awaitReached();
            berth.drop("shop", large("v2", gate)).awaitText("/shop/version", "v2");

            berth.drop("shop", large("v3", gate)).awaitLog("shop waits for retired loaders to unload");
            gate.open();

            assertThat(slow.get()).isEmpty();
            berth.awaitText("/shop/version", "v3");
            assertThat(berth.log()).doesNotContain("OutOfMemoryError");
        }
    }
}
