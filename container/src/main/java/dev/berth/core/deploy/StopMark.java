package dev.berth.core.deploy;

import dev.berth.core.config.DurableFiles;
import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The empty file that keeps an app out of service across restarts. */
record StopMark(Path file) {
    StopMark(Home home, String app) {
        this(home.data().resolve(app).resolve("stopped"));
    }

    boolean isSet() {
        return Files.exists(file);
    }

    void set(boolean stopped) throws Refusal {
        try {
            if (stopped) {
                DurableFiles.createDirectories(file.resolveSibling(""));
                DurableFiles.syncParent(Files.write(file, new byte[0]));
            } else if (Files.deleteIfExists(file)) {
                DurableFiles.syncParent(file);
            }
        } catch (IOException e) {
            throw new Refusal(
                    file + " could not be changed: " + e + ".", "Check its permissions and the free disk space.");
        }
    }
}
