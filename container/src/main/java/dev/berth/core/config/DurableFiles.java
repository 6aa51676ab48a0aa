package dev.berth.core.config;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** File operations that have reached the disk when they return, so that a loss of power does not undo them. */
public final class DurableFiles {
    private DurableFiles() {}

    /** Syncs a file's content, or the names in a folder. */
    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    /** Renames a complete file over the target. After a crash the target has either its old content or the new. */
    public static void replace(Path complete, Path target) throws IOException {
        sync(complete);
        Files.move(complete, target, ATOMIC_MOVE);
        syncParent(target);
    }

    /** Makes the creation, renaming or deletion of this path last. */
    public static void syncParent(Path path) throws IOException {
        sync(path.toAbsolutePath().resolveSibling(""));
    }

    public static Path createDirectories(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            createDirectories(folder.toAbsolutePath().resolveSibling(""));
            syncParent(Files.createDirectories(folder));
        }
        return folder;
    }
}
