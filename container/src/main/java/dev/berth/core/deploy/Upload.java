package dev.berth.core.deploy;

import dev.berth.core.config.Setting;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A WAR or a directory that is to be deployed.
 *
 * @param fileName what its sender calls it, for the journal
 * @param watch how long to wait for the release to fail, or null to leave that to the app's settings
 */
public record Upload(Path source, String fileName, @Nullable Duration watch) {
    /** Reads the time of a watch, as the command and the API take it. */
    public static final Setting<Duration> WATCH = DeploySettings.WATCH_TIME;

    public static Upload of(Path source) {
        return new Upload(source, String.valueOf(source.getFileName()), null);
    }
}
