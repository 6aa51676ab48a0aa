package dev.berth.feature.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.berth.core.config.DurableFiles;
import dev.berth.core.snapshot.RecordFile;
import dev.berth.core.watch.FileNames;
import dev.berth.core.watch.FileStamp;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Gives the app's own files in one root to another, where two generations have overlapped. They pass as hard links, so
 * their size costs nothing. A record notes which file each name stood for when it was passed on, and so shows which of
 * the two generations has replaced or deleted it since.
 */
final class FileTransfer {
    private static final long ABSENT = -1;
    private static final long FOLDER = 0;
    private static final String CONFLICT = "two generations made this file, and the other one is kept";

    private final RootFolder source;
    private final Path target;
    private final ShippedIndex shippedInTarget;
    private final Path record;
    private final SetAsideFiles aside;
    private final Map<Path, Long> linked = new HashMap<>();
    private final Set<Path> changedFolders = new HashSet<>();

    FileTransfer(RootFolder source, Path target, ShippedIndex shippedInTarget, Path record, SetAsideFiles aside)
            throws IOException {
        this.source = source;
        this.target = target;
        this.shippedInTarget = shippedInTarget;
        this.record = record;
        this.aside = aside;
        RecordFile.read(record).orElse(Map.of()).forEach((path, inode) -> {
            if (FileNames.canEncode(path)) {
                linked.put(Path.of(path), Long.valueOf(inode));
            }
        });
    }

    /** For a source that still serves. It stays as it is, and wins every conflict. */
    void linkFromServing() throws IOException {
        Map<Path, Long> before = Map.copyOf(linked);
        passAll(true);
        if (!linked.equals(before)) {
            Map<String, Long> rows = new HashMap<>();
            linked.forEach((path, inode) -> rows.put(path.toString(), inode));
            RecordFile.writeDurably(record, rows);
        }
    }

    /** For a source that has stopped. The later file wins a conflict. Afterwards the source may be deleted. */
    void finish() throws IOException {
        passAll(false);
    }

    private void passAll(boolean sourceServes) throws IOException {
        for (Path path : new TreeSet<>(linked.keySet()).descendingSet()) {
            passDeletion(path);
        }
        FileTree tree = source.tree();
        for (Path path : Stream.concat(source.ownFolders(tree), source.ownFiles(tree))
                .sorted()
                .toList()) {
            try {
                pass(path, sourceServes);
            } catch (NoSuchFileException | FileAlreadyExistsException changedMeanwhile) {
                if (!sourceServes && identity(source.dir, path) != ABSENT) {
                    aside.take(source.dir, path, CONFLICT);
                }
            }
        }
        for (Path folder : changedFolders) {
            if (Files.exists(folder)) {
                DurableFiles.sync(folder);
            }
        }
    }

    private void passDeletion(Path path) throws IOException {
        long passed = linked.getOrDefault(path, ABSENT);
        long now = identity(source.dir, path);
        boolean isDeleted = now == ABSENT || (now == FOLDER) != (passed == FOLDER);
        if (isDeleted && identity(target, path) == passed) {
            try {
                Files.deleteIfExists(target.resolve(path));
            } catch (DirectoryNotEmptyException stillInUse) {
                // The other generation has put files there.
            }
            linked.remove(path);
        }
    }

    private void pass(Path path, boolean sourceServes) throws IOException {
        long ours = identity(source.dir, path);
        long passed = linked.getOrDefault(path, ABSENT);
        if (ours == ABSENT || (sourceServes && mustStayBehind(path, ours))) {
            return;
        }
        if (ours == passed) {
            if (sourceServes && wasReplacedByDefault(path, ours)) {
                aside.take(target, path, CONFLICT);
                link(path, ours);
            }
            return;
        }
        long theirs = identity(target, path);
        if (theirs == ours) {
            linked.put(path, ours);
        } else if (shippedInTarget.occupies(path)) {
            aside.take(source.dir, path, SetAsideFiles.NOW_SHIPPED);
        } else if (theirs == ABSENT || theirs == passed || hasSameContent(path)) {
            link(path, ours);
        } else if (sourceServes || mtime(source.dir, path) > mtime(target, path)) {
            aside.take(target, path, CONFLICT);
            link(path, ours);
        } else {
            aside.take(source.dir, path, CONFLICT);
        }
    }

    /**
     * A second name for SQLite's journal would outlive its transaction. Whoever opened the database under that name
     * would take it for a crash, and roll committed rows back.
     */
    private boolean mustStayBehind(Path path, long identity) {
        String name = path.toString();
        return shippedInTarget.occupies(path)
                || (identity != FOLDER && (FileTree.isCode(name) || name.endsWith("-journal")));
    }

    /**
     * Whether the starting generation has put a file of its own in the place of one that users may have uploaded. A file
     * that it has only renamed, as a log is, still has two links.
     */
    private boolean wasReplacedByDefault(Path path, long ours) throws IOException {
        long theirs = identity(target, path);
        return ours > FOLDER
                && theirs > FOLDER
                && theirs != ours
                && Files.getAttribute(source.dir.resolve(path), "unix:nlink", NOFOLLOW_LINKS)
                        .equals(1)
                && !source.isDuringStart(mtime(source.dir, path))
                && !hasSameContent(path);
    }

    private void link(Path path, long identity) throws IOException {
        Path to = target.resolve(path);
        changedFolders.add(Files.createDirectories(to.resolveSibling("")));
        if (identity == FOLDER) {
            Files.createDirectories(to);
        } else if (!Files.exists(to, NOFOLLOW_LINKS)) {
            Files.createLink(to, source.dir.resolve(path));
        } else {
            Path link = source.beside("link.tmp");
            Files.deleteIfExists(link);
            Files.move(Files.createLink(link, source.dir.resolve(path)), to, ATOMIC_MOVE);
        }
        linked.put(path, identity);
    }

    private boolean hasSameContent(Path path) throws IOException {
        return Files.isRegularFile(source.dir.resolve(path), NOFOLLOW_LINKS)
                && Files.isRegularFile(target.resolve(path), NOFOLLOW_LINKS)
                && Files.mismatch(source.dir.resolve(path), target.resolve(path)) < 0;
    }

    private static long mtime(Path root, Path path) throws IOException {
        return FileStamp.of(root.resolve(path), NOFOLLOW_LINKS).mtime();
    }

    /** The inode of a file, or else {@link #FOLDER} or {@link #ABSENT}. */
    static long identity(Path root, Path path) throws IOException {
        if (!Files.exists(root.resolve(path), NOFOLLOW_LINKS)) {
            return ABSENT;
        }
        FileStamp stamp = FileStamp.of(root.resolve(path), NOFOLLOW_LINKS);
        return stamp.isDirectory() ? FOLDER : stamp.inode();
    }
}
