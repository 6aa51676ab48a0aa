package dev.berth.feature.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.berth.core.config.DurableFiles;
import dev.berth.core.watch.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The shipped files that a generation had changed when it stopped first, such as a database that the drop only seeds.
 * They go back if its successor is refused and it starts again. Otherwise they are set aside.
 */
final class HeldChanges {
    private final Path root;
    private final Path folder;

    HeldChanges(RootFolder root) {
        this.root = root.dir;
        this.folder = root.beside("changed");
    }

    void take(String path) throws IOException {
        Path held = folder.resolve(path);
        DurableFiles.createDirectories(held.resolveSibling(""));
        DurableFiles.syncParent(Files.move(root.resolve(path), held));
    }

    void putBack() throws IOException {
        for (Path path : files()) {
            if (Files.isRegularFile(root.resolve(path), NOFOLLOW_LINKS)) {
                DurableFiles.syncParent(Files.move(folder.resolve(path), root.resolve(path), ATOMIC_MOVE));
            }
        }
    }

    void setAside(SetAsideFiles aside) throws IOException {
        for (Path path : files()) {
            aside.take(folder, path, SetAsideFiles.CHANGED);
        }
        Folders.delete(folder);
    }

    private List<Path> files() throws IOException {
        return FileTree.EMPTY.refresh(folder).files().toList();
    }
}
