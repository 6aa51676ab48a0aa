package dev.berth.core.deploy;

import dev.berth.core.config.Setting;
import dev.berth.core.engine.EngineSettings;
import dev.berth.core.extension.Feature;
import dev.berth.core.routing.WebServer;
import dev.berth.core.snapshot.SnapshotSettings;
import dev.berth.core.verdict.Verdicts;
import dev.berth.core.watch.WatchSettings;
import java.util.ArrayList;
import java.util.List;

/** The keys that the core and the features bring. Any other is refused. */
public final class KnownSettings {
    private KnownSettings() {}

    /** Those of conf/berth.properties. */
    public static List<Setting<?>> ofServer(List<Feature> features) {
        List<Setting<?>> all = new ArrayList<>(List.of(Verdicts.VERDICT_TIME));
        List.of(
                        WebServer.SETTINGS,
                        WatchSettings.SERVER,
                        SnapshotSettings.SERVER,
                        EngineSettings.SERVER,
                        DeploySettings.SERVER)
                .forEach(all::addAll);
        features.forEach(feature -> all.addAll(feature.serverSettings()));
        return all;
    }

    /** Those of an app's settings file. */
    public static List<Setting<?>> ofApp(List<Feature> features) {
        List<Setting<?>> all = new ArrayList<>();
        List.of(DeploySettings.APP, WatchSettings.APP, EngineSettings.APP).forEach(all::addAll);
        features.forEach(feature -> all.addAll(feature.appSettings()));
        return all;
    }
}
