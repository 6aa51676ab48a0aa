package dev.berth.core.snapshot;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.watch.WatchSettings;
import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A store in a home of its own, with one app, shop. */
abstract class OpenStore {
    @TempDir
    Path home;

    SnapshotStore store;
    private int generation;

    @BeforeEach
    void open() throws Refusal {
        store = SnapshotStore.open(new Home(home), settings(Map.of()));
    }

    @AfterEach
    void close() {
        store.close();
    }

    /** As after a kill: no root is retired. */
    void reopen(Map<String, String> flags) throws Refusal {
        store.close();
        store = SnapshotStore.open(new Home(home), settings(flags));
    }

    Settings settings(Map<String, String> flags) throws Refusal {
        List<Setting<?>> known = Stream.of(SnapshotSettings.SERVER, SnapshotSettings.APP, WatchSettings.APP)
                .flatMap(List::stream)
                .toList();
        return Settings.ofServer(new Home(home), known, flags, Map.of());
    }

    Snapshot take(TestApp app) throws IOException, Refusal {
        return take(app.zip());
    }

    Snapshot take(byte[] war) throws IOException, Refusal {
        return take(Files.write(home.resolve("deploy/shop.war"), war));
    }

    Snapshot take(Path drop) throws Refusal {
        return store.take("shop", drop, Settings.defaults());
    }

    Root root(Snapshot snapshot) throws Refusal {
        return store.newRoot("shop", ++generation, snapshot);
    }

    static void await(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(Berth.PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .ignoreExceptions()
                .untilAsserted(assertion);
    }
}
