package dev.berth.core.deploy;

import dev.berth.core.config.Setting;
import dev.berth.core.engine.EngineSettings;
import dev.berth.core.snapshot.SnapshotSettings;
import dev.berth.core.verdict.UnloadSettings;
import dev.berth.core.watch.WatchSettings;
import dev.berth.feature.naming.NamingSettings;
import dev.berth.feature.network.NetworkSettings;
import dev.berth.feature.sessions.SessionSettings;
import dev.berth.feature.tomcat.TomcatFeature;
import java.util.ArrayList;
import java.util.List;

/** Every setting of the container's packages, so that any other key can be refused. */
public final class KnownSettings {
    public static final List<Setting<?>> SERVER = all(List.of(
            NetworkSettings.SERVER,
            WatchSettings.SERVER,
            SnapshotSettings.SERVER,
            DeploySettings.SERVER,
            EngineSettings.SERVER,
            SessionSettings.SERVER,
            UnloadSettings.SERVER));

    public static final List<Setting<?>> APP = all(List.of(
            DeploySettings.APP,
            WatchSettings.APP,
            EngineSettings.APP,
            SnapshotSettings.APP,
            NamingSettings.APP,
            List.of(TomcatFeature.SAFE_TO_IGNORE)));

    private KnownSettings() {}

    private static List<Setting<?>> all(List<List<Setting<?>>> groups) {
        List<Setting<?>> all = new ArrayList<>();
        groups.forEach(all::addAll);
        return List.copyOf(all);
    }
}
