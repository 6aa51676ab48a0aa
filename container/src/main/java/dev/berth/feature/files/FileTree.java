package dev.berth.feature.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.berth.core.watch.FileStamp;
import dev.berth.core.watch.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Everything below a folder that an app may be writing to. Paths, unlike strings, keep their bytes in any locale. */
final class FileTree {
    private FileTree() {}

    /** Files, folders and links, by their paths from the top. */
    static Map<Path, FileStamp> of(Path top) throws IOException {
        Map<Path, FileStamp> tree = new HashMap<>();
        if (Files.exists(top)) {
            add(top, Path.of(""), tree);
        }
        return tree;
    }

    private static void add(Path folder, Path path, Map<Path, FileStamp> tree) throws IOException {
        for (Path child : Listing.children(folder)) {
            try {
                FileStamp stamp = FileStamp.of(child, NOFOLLOW_LINKS);
                Path childPath = path.resolve(child.getFileName());
                if (stamp.isDirectory()) {
                    add(child, childPath, tree);
                }
                if (stamp.isDirectory() || stamp.isFile() || stamp.isLink()) {
                    tree.put(childPath, stamp);
                }
            } catch (NoSuchFileException | NotDirectoryException removedMeanwhile) {
                // It is rightly missing from the tree.
            }
        }
    }
}
