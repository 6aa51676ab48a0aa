package dev.berth.feature.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestartIT {
    @Test
    void sessionsSurviveAnOrderlyRestartButACrashBringsBackNoEndedOne(@TempDir Path home) throws Exception {
        try (Berth berth = new Berth(home)) {
            Shop.addUser(berth);
            berth.drop("shop", Shop.withLogin("v1")).drop("other", Shop.version("v1"));
            berth.start();
            Visitor user = new Visitor(berth, "shop");
            user.tries("add");
            user.sendsPassword();
            user.does("add");
            Visitor unlucky = new Visitor(berth, "other");
            unlucky.does("add");

            berth.stop();
            assertThat(Shop.events(berth, "shop")).noneMatch(event -> event.matches(".*(destroyed|unbound).*"));
            assertThat(Files.readAllBytes(home.resolve("data/shop/sessions/sessions.bin")))
                    .asString()
                    .doesNotContain("open-sesame");
            Files.writeString(home.resolve("data/other/sessions/sessions.bin"), "damaged");
            berth.start();

            assertThat(user.does("add")).isEqualTo("v1 2");
            assertThat(user.does("who")).startsWith("ada true");
            assertThat(unlucky.does("peek")).isEqualTo("v1 no session");
            assertThat(berth.log()).contains("other cannot restore all its HTTP sessions", "set aside as unreadable-");

            user.does("end");
            berth.kill();
            berth.start();
            assertThat(user.tries("who").statusCode()).isBetween(302, 303);
        }
    }

    @Test
    void aSessionPassesWhenItsRequestOutlastsTheDrain(@TempDir Path home) throws Exception {
        try (Berth berth = new Berth(home).settings("drain-time=200ms")) {
            berth.drop("shop", Shop.version("v1")).start();
            Visitor user = new Visitor(berth, "shop");
            user.does("add");
            user.begins("add", berth);

            Shop.deploy(berth, "shop", "v2");

            berth.await(() -> assertThat(user.does("peek")).isEqualTo("v2 1"));
        }
    }
}
