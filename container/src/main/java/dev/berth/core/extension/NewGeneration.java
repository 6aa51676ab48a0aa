package dev.berth.core.extension;

import dev.berth.core.config.Settings;
import dev.berth.core.engine.AppContext;
import java.nio.file.Path;

/**
 * A generation whose loader, root and context exist, and which has not started.
 *
 * @param name such as {@code shop#3}
 */
public record NewGeneration(String app, String name, Settings appSettings, Path root, AppContext context) {}
