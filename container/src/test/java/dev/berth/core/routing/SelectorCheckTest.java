package dev.berth.core.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.config.Home;
import dev.berth.core.config.Settings;
import dev.berth.e2e.Berth;
import io.restassured.RestAssured;
import java.nio.file.Path;
import java.util.Map;
import org.awaitility.Awaitility;
import org.eclipse.jetty.io.ManagedSelector;
import org.junit.jupiter.api.Test;

class SelectorCheckTest {
    @Test
    void aPortWhoseSelectorHasClosedAnswersAgain() throws Exception {
        Settings settings =
                Settings.ofServer(new Home(Path.of("absent")), WebServer.SETTINGS, Map.of("port", "0"), Map.of());
        try (WebServer web = new WebServer(settings)) {
            web.start();
            Port port = web.port();
            for (ManagedSelector each : port.connector().getContainedBeans(ManagedSelector.class)) {
                // Jetty takes any failure of a select for the end of that selector.
                each.getSelector().close();
                Awaitility.await().until(() -> each.getSelector() == null);
            }

            Awaitility.await().atMost(Berth.PATIENCE).until(() -> !port.answers());
            Awaitility.await().atMost(Berth.PATIENCE).until(port::answers);

            assertThat(RestAssured.get(port.uri()).statusCode()).isEqualTo(404);
        }
    }
}
