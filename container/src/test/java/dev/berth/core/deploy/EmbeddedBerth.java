package dev.berth.core.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.extension.Feature;
import dev.berth.e2e.Berth;
import io.restassured.RestAssured;
import io.restassured.response.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** The core in the test's own process, with no tool and only the features that are given. */
final class EmbeddedBerth implements AutoCloseable {
    final Container container;

    /** The home, and the helpers that drop apps there. Its process is never started. */
    final Berth files;

    private final List<String> events = new CopyOnWriteArrayList<>();

    EmbeddedBerth(Path folder, Feature... features) throws IOException, Refusal {
        files = new Berth(folder);
        Home home = new Home(folder);
        Map<String, String> flags =
                Map.of("port", "0", "quiet-time", "50ms", "undeploy-time", "50ms", "verdict-time", "2s");
        Settings settings = Settings.ofServer(home, KnownSettings.ofServer(List.of(features)), flags, Map.of());
        container = new Container(home, settings, List.of(features));
        container.onEvent(event -> events.add(event.app() + "#" + event.generation() + " " + event.kind()));
        container.start();
    }

    /** Each is written like "shop#1 SERVING". */
    void awaitEvents(String... expected) {
        files.await(() -> assertThat(events).contains(expected));
    }

    Response get(String path) {
        return RestAssured.get(container.uri().resolve(path));
    }

    @Override
    public void close() {
        container.close();
    }
}
