package dev.berth.engine;

import dev.berth.config.Setting;
import dev.berth.loading.BerthLoader;
import java.util.List;

/** The settings of the loaders and the Servlet engine. */
public final class EngineSettings {
    public static final List<Setting<?>> SERVER = List.of(BerthLoader.LOG_CLASSES);
    public static final List<Setting<?>> APP = List.of();

    private EngineSettings() {}
}
