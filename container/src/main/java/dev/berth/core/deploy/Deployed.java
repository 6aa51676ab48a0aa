package dev.berth.core.deploy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a deploy command: the app as it now serves, and where its earlier drops were set aside.
 *
 * @param watched how long the release has been watched, or will be
 */
public record Deployed(
        AppStatus app, List<Path> setAside, @Nullable Duration watched) {}
