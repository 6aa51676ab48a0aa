package dev.berth.unloading;

import dev.berth.config.Setting;
import java.util.List;

/** The settings of cures and verdicts. */
public final class UnloadSettings {
    public static final List<Setting<?>> SERVER = List.of();

    private UnloadSettings() {}
}
