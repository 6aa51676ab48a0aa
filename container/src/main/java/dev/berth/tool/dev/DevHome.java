package dev.berth.tool.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.config.Home;
import dev.berth.core.config.Sha256;
import dev.berth.core.watch.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The home in which a project is served. It lies in the user's cache folder, where {@code mvn clean} does not reach. Its
 * {@code data/} stays from one run to the next, and with it the logins and the app's own files.
 */
public final class DevHome {
    private DevHome() {}

    public static Home of(Path project) throws IOException {
        Path real = project.toRealPath();
        String cache = StringUtils.defaultIfEmpty(
                System.getenv("XDG_CACHE_HOME"), System.getProperty("user.home") + "/.cache");
        String name = String.valueOf(real.getFileName()).replaceAll("[^\\w-]", "") + "-"
                + Sha256.of(real.toString().getBytes(UTF_8)).substring(0, 12);
        return new Home(Path.of(cache, "berth", "dev", name));
    }

    /** Links the conf/ and lib/ of the given home, if there is one, in place of those of the last run. */
    static void prepare(Home home, @Nullable Home given) throws IOException {
        clear(home);
        Files.createDirectories(home.deploy());
        if (given != null) {
            for (Path folder : List.of(given.conf(), given.lib())) {
                if (Files.isDirectory(folder)) {
                    Files.createSymbolicLink(home.root().resolve(folder.getFileName()), folder);
                }
            }
        }
    }

    static void clear(Home home) throws IOException {
        for (Path folder : List.of(home.deploy(), home.conf(), home.lib(), home.work(), scratch(home))) {
            Folders.delete(folder);
        }
    }

    /** For Maven's answer and the compiler's output. */
    public static Path scratch(Home home) {
        return home.root().resolve("build");
    }
}
