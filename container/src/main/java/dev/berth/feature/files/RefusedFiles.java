package dev.berth.feature.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.berth.core.config.Log;
import dev.berth.core.watch.FileNames;
import dev.berth.core.watch.FileStamp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;

/** Sets aside the files that a refused generation created, so that the version which goes on serving does not get them. */
final class RefusedFiles {
    private static final String REASON = "it was written by a generation that did not go on to serve";

    private RefusedFiles() {}

    /** For a generation that ran in a root of its own, with links to the files of the main one. */
    static void fromSecondRoot(RootFolder root, Path main, SetAsideFiles aside) throws IOException {
        for (Path path : root.ownFiles(root.tree()).toList()) {
            if (FileTransfer.identity(root.dir, path) != FileTransfer.identity(main, path)) {
                aside.take(root.dir, path, REASON);
            }
        }
    }

    /**
     * For a generation that ran in the main root. If it changed or deleted one of the app's files, its new ones may
     * belong with that change, as the segments of an index do, so all stay. So does {@code shop.db-wal} beside an
     * existing {@code shop.db}.
     *
     * @param before the root when the generation started
     * @param startedAt that moment by the file system's clock
     */
    static void fromMainRoot(String app, RootFolder root, FileTree before, long startedAt, SetAsideFiles aside)
            throws IOException {
        Set<Path> existing = root.ownFiles(before).collect(Collectors.toSet());
        for (Path path : existing) {
            Path file = root.dir.resolve(path);
            if (!Files.exists(file, NOFOLLOW_LINKS)
                    || FileStamp.of(file, NOFOLLOW_LINKS).ctime() > startedAt) {
                Log.warn(
                        app + ": a version that did not go on to serve has changed or deleted " + path + ".",
                        "That stands, and the files that it created stay in " + root.dir + ".");
                return;
            }
        }
        for (Path path : root.ownFiles(root.tree()).toList()) {
            if (!existing.contains(path) && !isCompanion(path, existing)) {
                aside.take(root.dir, path, REASON);
            }
        }
    }

    private static boolean isCompanion(Path path, Set<Path> existing) {
        String stem = path.toString().replaceFirst("[-.][^-./]*$", "");
        return FileNames.canEncode(stem) && existing.contains(Path.of(stem));
    }
}
