package dev.berth.feature.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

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
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the app's own files alike in one root and in {@code data/NAME/files/}. Both hold hard links to the same files,
 * so size costs nothing, writes show on both sides, and a file lock clashes as it should. What is left to pass on is
 * which file a name stands for: the side that differs from what they last agreed on is the one that changed it.
 */
final class FileSync {
    private static final long ABSENT = -1;
    private static final long FOLDER = 0;

    private final Path root;
    private final Path kept;
    private final Path record;
    private final Map<Path, Long> agreed = new HashMap<>();

    private Map<Path, Long> recorded = Map.of();
    private Predicate<FileStamp> defended = file -> false;

    FileSync(Path root, Path kept) {
        this.root = root;
        this.kept = kept;
        this.record = root.resolveSibling("agreed");
    }

    void readRecord() throws IOException {
        RecordFile.read(record).orElse(Map.of()).forEach((path, inode) -> {
            if (FileNames.canEncode(path)) {
                agreed.put(Path.of(path), Long.valueOf(inode));
            }
        });
        recorded = Map.copyOf(agreed);
    }

    /** Whether {@code files/} has been given this file. */
    boolean hasPassedOn(Path path, FileStamp stamp) throws IOException {
        // A kill may have come between making a link and recording it.
        Path twin = kept.resolve(path);
        return identity(stamp) == agreed.getOrDefault(path, ABSENT)
                || (Files.exists(twin, NOFOLLOW_LINKS)
                        && FileStamp.of(twin, NOFOLLOW_LINKS).inode() == stamp.inode());
    }

    /** Says which files a root that has not served yet must not replace. */
    void defend(Predicate<FileStamp> files) {
        defended = files;
    }

    /** A root that has not served only receives, and loses every conflict. */
    void run(Map<Path, FileStamp> inRoot, Map<Path, FileStamp> inKept, boolean hasServed, SetAsideFiles aside)
            throws IOException {

        try {
            passAll(new Side(root, inRoot), new Side(kept, inKept), hasServed, aside);
        } finally {
            if (!agreed.equals(recorded)) {
                Map<String, Long> rows = new HashMap<>();
                agreed.forEach((path, inode) -> rows.put(path.toString(), inode));
                RecordFile.write(record, rows);
                recorded = Map.copyOf(agreed);
            }
        }
    }

    private void passAll(Side ours, Side theirs, boolean hasServed, SetAsideFiles aside) throws IOException {
        TreeSet<Path> paths = new TreeSet<>(agreed.keySet());
        paths.addAll(ours.tree.keySet());
        paths.addAll(theirs.tree.keySet());
        for (Path path : paths.descendingSet()) {
            passRemoval(path, theirs, ours);
            if (hasServed) {
                passRemoval(path, ours, theirs);
            }
        }
        for (Path path : paths) {
            try {
                pass(path, ours, theirs, hasServed, aside);
            } catch (NoSuchFileException | FileAlreadyExistsException changedMeanwhile) {
                // The next exchange sees the change, and the last one runs when the app has stopped.
            }
        }
    }

    /** Removes what one side has removed, or has turned from a folder into a file or back. */
    private void passRemoval(Path path, Side from, Side to) throws IOException {
        long last = agreed.getOrDefault(path, ABSENT);
        long now = from.at(path);
        if (last != ABSENT && to.at(path) == last && (now == ABSENT || (now == FOLDER) != (last == FOLDER))) {
            try {
                Files.deleteIfExists(to.top.resolve(path));
                to.tree.remove(path);
            } catch (DirectoryNotEmptyException stillInUse) {
                // The folder goes back to the side that removed it.
            }
            agreed.remove(path);
        }
    }

    private void pass(Path path, Side ours, Side theirs, boolean hasServed, SetAsideFiles aside) throws IOException {
        long last = agreed.getOrDefault(path, ABSENT);
        long our = ours.at(path);
        long their = theirs.at(path);
        if (our == their) {
            agreed.compute(path, (p, inode) -> our == ABSENT ? null : our);
        } else if (their == ABSENT || (their == last && (hasServed || !isDestroyed(path, ours, theirs)))) {
            if (hasServed) {
                link(path, ours, theirs);
            }
        } else if (our == last || our == ABSENT) {
            link(path, theirs, ours);
        } else {
            boolean weWin = hasServed && ours.mtime(path) > theirs.mtime(path);
            Side loser = weWin ? theirs : ours;
            if (!sameContent(path)) {
                aside.take(loser.top, path, "two generations made this file, and the other one is kept");
                loser.tree.keySet().removeIf(each -> each.startsWith(path));
                agreed.keySet().removeIf(each -> each.startsWith(path));
            }
            link(path, weWin ? ours : theirs, loser);
        }
    }

    /** Whether a defended file was replaced, and not merely renamed as a log is. */
    private boolean isDestroyed(Path path, Side ours, Side theirs) {
        FileStamp file = theirs.tree.get(path);
        return file != null
                && file.isFile()
                && ours.at(path) > FOLDER
                && defended.test(file)
                && ours.tree.values().stream().noneMatch(other -> other.inode() == file.inode());
    }

    private void link(Path path, Side from, Side to) throws IOException {
        Path target = to.top.resolve(path);
        if (from.at(path) == FOLDER) {
            Files.createDirectories(target);
        } else if (to.at(path) == ABSENT) {
            Path parent = target.resolveSibling("");
            if (!Files.isDirectory(parent)) {
                Files.createDirectories(parent);
            }
            Files.createLink(target, from.top.resolve(path));
        } else {
            Path link = root.resolveSibling("link");
            Files.deleteIfExists(link);
            Files.move(Files.createLink(link, from.top.resolve(path)), target, ATOMIC_MOVE);
        }
        // The app may have replaced the file since it was listed, but nothing else writes to files/.
        agreed.put(path, identity(FileStamp.of(kept.resolve(path), NOFOLLOW_LINKS)));
    }

    private boolean sameContent(Path path) throws IOException {
        return Files.isRegularFile(root.resolve(path), NOFOLLOW_LINKS)
                && Files.isRegularFile(kept.resolve(path), NOFOLLOW_LINKS)
                && Files.mismatch(root.resolve(path), kept.resolve(path)) < 0;
    }

    private static long identity(@Nullable FileStamp stamp) {
        return stamp == null ? ABSENT : stamp.isDirectory() ? FOLDER : stamp.inode();
    }

    private record Side(Path top, Map<Path, FileStamp> tree) {
        long at(Path path) {
            return identity(tree.get(path));
        }

        long mtime(Path path) {
            FileStamp stamp = tree.get(path);
            return stamp == null ? 0 : stamp.mtime();
        }
    }
}
