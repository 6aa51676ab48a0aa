package dev.berth.feature.files;

import dev.berth.core.watch.Folders;
import dev.berth.core.watch.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Migrates {@code data/NAME/roots/}, where format 1 kept each running generation's root and a kill left it behind. */
final class Format1Roots {
    private Format1Roots() {}

    /** Passes the app's own files on to {@code files/}. It can be cut short at any point and run again. */
    static void migrate(Path appFolder, Path files, SetAsideFiles aside) throws IOException {
        Path roots = appFolder.resolve("roots");
        if (!Files.exists(roots)) {
            return;
        }
        for (Path left : Listing.children(roots)) {
            if (left.toString().endsWith(".tmp") || !Files.isDirectory(left.resolve("root"))) {
                continue;
            }
            if (ShippedIndex.read(left.resolve("shipped")).isEmpty() && !Files.exists(left.resolve("stripped"))) {
                aside.take(appFolder, appFolder.relativize(left), "a whole root, whose record was lost");
                continue;
            }
            Files.write(left.resolve("stripped"), new byte[0]);
            RootFolder root = new RootFolder(left.resolve("root"), left.resolve("shipped"));
            root.removeShipped(aside);
            root.setAsideChangesAndCode(aside);
            if (Files.exists(left.resolve("served"))) {
                new FileTransfer(root, files, ShippedIndex.NONE, left.resolve("agreed"), aside).finish();
            } else {
                RefusedFiles.fromSecondRoot(root, files, aside);
            }
            // In one step, since a root that is half deleted would read as an app that deleted its files.
            Files.move(left, left.resolveSibling(left.getFileName() + ".tmp"));
        }
        Folders.delete(roots);
    }
}
