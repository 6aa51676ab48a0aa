package dev.berth.feature.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.berth.core.snapshot.AppLayout;
import dev.berth.core.watch.FileNames;
import dev.berth.core.watch.FileStamp;
import dev.berth.core.watch.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The names of everything below a folder, at one moment. A tree is made from an earlier one, and lists only the folders
 * that have changed since, so that an app's uploads add next to nothing to its redeploy. It holds paths and not strings,
 * since those keep their bytes in any locale.
 *
 * @param folders by their paths from the top, which is the empty path
 */
record FileTree(Map<Path, Folder> folders, long listedAt) {
    static final FileTree EMPTY = new FileTree(Map.of(), 0);
    private static final List<String> BINARIES = List.of(".jar", ".class");

    /**
     * @param files all that is no folder, symbolic links too
     * @param code those files that could run in, or configure, a generation
     */
    record Folder(FileStamp stamp, List<Path> files, List<Path> code, List<Path> subfolders) {}

    /** The tree as it is now. */
    FileTree refresh(Path top) throws IOException {
        FileTree now = new FileTree(new HashMap<>(), System.currentTimeMillis());
        add(top, Path.of(""), now.folders);
        return now;
    }

    Stream<Path> files() {
        return folders.values().stream().flatMap(folder -> folder.files.stream());
    }

    Stream<Path> code() {
        return folders.values().stream().flatMap(folder -> folder.code.stream());
    }

    private void add(Path top, Path path, Map<Path, Folder> found) throws IOException {
        Folder folder = folders.get(path);
        try {
            FileStamp stamp = FileStamp.of(top.resolve(path));
            if (folder == null || !folder.stamp.equals(stamp) || !stamp.isSettledBy(listedAt)) {
                folder = list(top, path, stamp);
            }
        } catch (NoSuchFileException | NotDirectoryException removedMeanwhile) {
            return;
        }
        found.put(path, folder);
        for (Path subfolder : folder.subfolders) {
            add(top, subfolder, found);
        }
    }

    private static Folder list(Path top, Path path, FileStamp stamp) throws IOException {
        Folder folder = new Folder(stamp, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        // Where a file system counts a folder's links, two means that it has no subfolder. That saves a stat per file.
        boolean isLeaf = Files.getAttribute(top.resolve(path), "unix:nlink").equals(2);
        for (Path child : Listing.children(top.resolve(path))) {
            Path childPath = path.resolve(child.getFileName());
            if (!isLeaf && Files.isDirectory(child, NOFOLLOW_LINKS)) {
                folder.subfolders.add(childPath);
            } else {
                folder.files.add(childPath);
                if (isCode(childPath.toString())) {
                    folder.code.add(childPath);
                }
            }
        }
        return folder;
    }

    static boolean isCode(String path) {
        return AppLayout.isJsp(path) || FileNames.endsIn(path, BINARIES) || path.equals(AppLayout.WEB_XML);
    }
}
