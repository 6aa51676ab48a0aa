package dev.berth.tool.dev;

import dev.berth.core.config.Settings;
import dev.berth.core.extension.Feature;
import dev.berth.core.routing.Port;
import java.nio.file.Path;
import java.util.Map;

/** What {@code berth dev} changes in its container. */
final class DevFeature implements Feature {
    private final DevHandler handler;
    private final boolean isDebugged;

    DevFeature(DevHandler handler, boolean isDebugged) {
        this.handler = handler;
        this.isDebugged = isDebugged;
    }

    /** The apps' port comes first, and the admin port is left alone. */
    @Override
    public void configure(Port port) {
        if (handler.getHandler() == null) {
            port.connector().getServer().insertHandler(handler);
        }
    }

    /** An edit must not wait for pages that nobody looks at, and a start may wait at a breakpoint. */
    @Override
    public Settings completeSettings(Settings appSettings, Path staged) {
        return appSettings
                .orElse(Map.of("precompile-time", "0s"))
                .orElse(isDebugged ? Map.of("start-time", "1d") : Map.of());
    }
}
