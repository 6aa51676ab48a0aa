package dev.berth.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.berth.watch.Listing;
import dev.berth.watch.Stamp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Everything below a folder that an app may be writing to. Paths, unlike strings, keep their bytes in any locale. */
final class Tree {
    private Tree() {}

    /** Files, folders and links, by their paths from the top. */
    static Map<Path, Stamp> of(Path top) throws IOException {
        Map<Path, Stamp> tree = new HashMap<>();
        if (Files.exists(top)) {
            add(top, Path.of(""), tree);
        }
        return tree;
    }

    private static void add(Path folder, Path path, Map<Path, Stamp> tree) throws IOException {
        for (Path child : Listing.children(folder)) {
            try {
                Stamp stamp = Stamp.of(child, NOFOLLOW_LINKS);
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
