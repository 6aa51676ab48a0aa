package dev.berth.core.watch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import dev.berth.core.config.DurableFiles;
import dev.berth.core.config.Log;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Copies and deletes whole trees, and never goes through a link while doing so. */
public final class Folders {
    private Folders() {}

    public static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            // An app may have made it read-only, as unpacking an archive can.
            path.toFile().setWritable(true);
            for (Path child : Listing.children(path)) {
                delete(child);
            }
        }
        Files.deleteIfExists(path);
    }

    /** Deletes files that are no longer needed. A failure is only logged. */
    public static void discard(Path path) {
        try {
            delete(path);
        } catch (IOException e) {
            Log.warn(path + " could not be deleted: " + e);
        }
    }

    static void sync(Path path) throws IOException {
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            for (Path child : Listing.children(path)) {
                sync(child);
            }
        }
        if (!Files.isSymbolicLink(path)) {
            DurableFiles.sync(path);
        }
    }

    /** A relative link that points outside {@code top} is made absolute, so that its copy has the same target. */
    static void copy(Path top, Path from, Path to) throws IOException {
        if (Files.isSymbolicLink(from)) {
            Path written = Files.readSymbolicLink(from);
            Path target = from.resolveSibling(written).normalize();
            Files.createSymbolicLink(to, target.startsWith(top) ? written : target);
        } else if (Files.isDirectory(from)) {
            Files.createDirectory(to);
            for (Path child : Listing.children(from)) {
                copy(top, child, to.resolve(child.getFileName()));
            }
        } else {
            Files.copy(from, to, COPY_ATTRIBUTES);
        }
    }

    public static boolean hasContent(Path folder) {
        String[] names = folder.toFile().list();
        return names != null && names.length > 0;
    }
}
