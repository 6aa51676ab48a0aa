package dev.berth.tool.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Gate;
import dev.berth.e2e.TestApp;
import dev.berth.junit.internal.BerthProcess.Result;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaksCommandIT {
    @Test
    void aGenerationThatStillDrainsIsNoPass(@TempDir Path home) throws Exception {
        try (Berth berth = new Berth(home)) {
            Gate gate = new Gate(berth);
            berth.drop("shop", new TestApp().servlet("Slow", "/slow", gate.code()))
                    .start();
            var slow = CompletableFuture.supplyAsync(() -> berth.text("/shop/slow"), job -> new Thread(job).start());
            gate.awaitReached();
            berth.cli("reload", "shop");

            Result impatient = berth.cli("leaks", "--wait", "200ms");
            assertThat(impatient.out()).contains("no verdict yet on shop#1").doesNotContain("No loader is retained");
            assertThat(impatient.exit()).isOne();

            gate.open();
            assertThat(slow.get()).isEmpty();
            Result patient = berth.cli("leaks");
            assertThat(berth.log()).contains("shop#1 unloaded");
            assertThat(patient.out()).contains("No loader is retained");
            assertThat(patient.exit()).isZero();
        }
    }
}
