package dev.berth.deploy;

import dev.berth.config.Setting;
import dev.berth.engine.EngineSettings;
import dev.berth.foreign.ForeignDescriptors;
import dev.berth.naming.NamingSettings;
import dev.berth.network.NetworkSettings;
import dev.berth.sessions.SessionSettings;
import dev.berth.store.StoreSettings;
import dev.berth.unloading.UnloadSettings;
import dev.berth.watch.WatchSettings;
import java.util.ArrayList;
import java.util.List;

/** Every setting of the container's packages, so that any other key can be refused. */
public final class KnownSettings {
    public static final List<Setting<?>> SERVER = all(List.of(
            NetworkSettings.SERVER,
            WatchSettings.SERVER,
            StoreSettings.SERVER,
            DeploySettings.SERVER,
            EngineSettings.SERVER,
            SessionSettings.SERVER,
            UnloadSettings.SERVER));

    public static final List<Setting<?>> APP = all(List.of(
            DeploySettings.APP,
            WatchSettings.APP,
            EngineSettings.APP,
            StoreSettings.APP,
            NamingSettings.APP,
            List.of(ForeignDescriptors.SAFE_TO_IGNORE)));

    private KnownSettings() {}

    private static List<Setting<?>> all(List<List<Setting<?>>> groups) {
        List<Setting<?>> all = new ArrayList<>();
        groups.forEach(all::addAll);
        return List.copyOf(all);
    }
}
