package dev.berth.tool.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Gate;
import dev.berth.e2e.TestApp;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HealthIT {
    @Test
    void readyHoldsFromWhenTheDropsHaveSettledUntilShutdownBegins(@TempDir Path home) throws Exception {
        try (Berth berth = new Berth(home)) {
            Gate start = new Gate(berth);
            Gate request = new Gate(berth);
            berth.drop("shop", new TestApp().onStart(start.code()).servlet("Slow", "/slow", request.code()))
                    .drop("bad", new TestApp().webXml("<"))
                    .launch();
            AdminPort admin = new AdminPort(berth);
            admin.anyone().get("/health/live").then().statusCode(200);
            admin.anyone().get("/health/ready").then().statusCode(503);

            start.open();
            berth.await(() -> admin.anyone().get("/health/ready").then().statusCode(200));
            berth.await(() -> assertThat(admin.app("bad"))
                    .containsEntry("state", "failed")
                    .containsEntry("generation", null));

            CompletableFuture<String> slow = CompletableFuture.supplyAsync(() -> berth.text("/shop/slow"));
            request.awaitReached();
            berth.terminate();
            berth.await(() -> admin.anyone().get("/health/ready").then().statusCode(503));
            admin.anyone().get("/health/live").then().statusCode(200);
            request.open();
            assertThat(slow.get()).isEmpty();
        }
    }
}
