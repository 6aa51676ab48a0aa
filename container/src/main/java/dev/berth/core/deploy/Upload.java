package dev.berth.core.deploy;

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
    public static Upload of(Path source) {
        return new Upload(source, String.valueOf(source.getFileName()), null);
    }
}
