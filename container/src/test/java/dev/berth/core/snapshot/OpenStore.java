package dev.berth.core.snapshot;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.deploy.KnownSettings;
import dev.berth.core.extension.Feature;
import dev.berth.core.routing.WebServer;
import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A store in a home of its own, with one app, shop. It has no feature unless a subclass names one. */
public abstract class OpenStore {
    @TempDir
    protected Path home;

    protected SnapshotStore store;
    private Feature feature;
    private Root.Factory roots;

    protected Feature newFeature() {
        return new Feature() {};
    }

    @BeforeEach
    protected void open() throws IOException, Refusal {
        open(Map.of());
    }

    private void open(Map<String, String> flags) throws IOException, Refusal {
        feature = newFeature();
        store = SnapshotStore.open(new Home(home), settings(flags), feature::stage);
        feature.open(new Home(home), settings(flags), new WebServer(Settings.defaults()));
        roots = feature.roots().orElse(new TemporaryRoots(store));
    }

    @AfterEach
    protected void close() {
        feature.close();
        store.close();
    }

    /** As after a kill: no root is closed. */
    protected void reopen(Map<String, String> flags) throws IOException, Refusal {
        close();
        open(flags);
    }

    protected Settings settings(Map<String, String> flags) throws Refusal {
        List<Setting<?>> known = new ArrayList<>(KnownSettings.ofServer(List.of(feature)));
        known.addAll(KnownSettings.ofApp(List.of(feature)));
        return Settings.ofServer(new Home(home), known, flags, Map.of());
    }

    protected Snapshot take(TestApp app) throws IOException, Refusal {
        return take(app.zip());
    }

    protected Snapshot take(byte[] war) throws IOException, Refusal {
        return take(Files.write(home.resolve("deploy/shop.war"), war));
    }

    protected Snapshot take(Path drop) throws Refusal {
        return store.take("shop", drop, Settings.defaults());
    }

    /** The root of a generation that overlaps with any others. */
    protected Root root(Snapshot snapshot) throws IOException {
        return roots.create("shop", snapshot, true);
    }

    /** The root of a generation that starts after the others have stopped. */
    protected Root rootAlone(Snapshot snapshot) throws IOException {
        return roots.create("shop", snapshot, false);
    }

    protected static void await(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(Berth.PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .ignoreExceptions()
                .untilAsserted(assertion);
    }
}
