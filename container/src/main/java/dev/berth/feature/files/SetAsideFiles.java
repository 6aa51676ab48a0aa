package dev.berth.feature.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.berth.core.config.DurableFiles;
import dev.berth.core.config.Log;
import dev.berth.core.config.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One occasion on which an app's files are set aside under {@code data/}. Closing it logs where they went. */
final class SetAsideFiles implements AutoCloseable {
    static final String CHANGED = "the app changed this shipped file";
    static final String NOW_SHIPPED = "the app made it, and the new version has a file of that name";
    private static final int NAMED = 10;

    private final Path data;
    private final String who;
    private final List<String> details = new ArrayList<>();
    private final Set<Path> changedFolders = new HashSet<>();
    private @Nullable Path folder;
    private int count;

    SetAsideFiles(Path data, String who) {
        this.data = data;
        this.who = who;
    }

    /** Moves TOP/PATH aside. The reason completes "PATH: ...". */
    void take(Path top, Path path, String reason) throws IOException {
        if (folder == null) {
            Path all = DurableFiles.createDirectories(data.resolve("aside"));
            folder = Files.createTempDirectory(all, LocalDate.now(ZoneOffset.UTC) + "-");
            DurableFiles.syncParent(folder);
        }
        Path target = folder.resolve(path);
        for (int n = 2; Files.exists(target, NOFOLLOW_LINKS); n++) {
            target = folder.resolve("copy-" + n).resolve(path);
        }
        changedFolders.add(DurableFiles.createDirectories(target.resolveSibling("")));
        Files.move(top.resolve(path), target);
        if (++count <= NAMED) {
            details.add(path + ": " + reason);
        }
    }

    @Override
    public void close() throws IOException {
        if (count > 0) {
            Log.warn(
                    who + ": " + Words.count(count, "file") + " set aside in " + folder,
                    details.toArray(String[]::new));
        }
        for (Path changed : changedFolders) {
            DurableFiles.sync(changed);
        }
    }
}
