package dev.berth.core.snapshot;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The files that a snapshot puts into a root, as opposed to those that the app makes there.
 *
 * @param byPath sorted, so that a folder comes directly before its content
 * @param latestRemovedMtime the latest mtime, in seconds, of a file that an earlier version had and a later one left out
 */
public record ShippedFiles(NavigableMap<String, Shipped> byPath, long latestRemovedMtime) {
    public static final ShippedFiles NONE = new ShippedFiles(Collections.emptyNavigableMap());

    public ShippedFiles(NavigableMap<String, Shipped> byPath) {
        this(byPath, 0);
    }

    /** The mtime is set to a whole second, so that any write by the app changes it. */
    public record Shipped(String digest, long seconds) {}

    @FunctionalInterface
    public interface ChangeListener {
        void beforeChange(String path) throws IOException;
    }

    /**
     * Browsers and the JSP compiler notice a change by the mtime, and reproducible builds give every file the same one.
     * So a file keeps its mtime for as long as it keeps its content, and otherwise gets a later one, also where
     * a version in between had left it out.
     */
    public static ShippedFiles of(Snapshot snapshot, ShippedFiles previous) {
        long now = System.currentTimeMillis() / 1000;
        NavigableMap<String, Shipped> byPath = new TreeMap<>();
        snapshot.files().forEach((path, digest) -> {
            Shipped before = previous.byPath.get(path);
            if (before == null) {
                long seconds = AppLayout.isFolder(path) ? 0 : Math.max(now, previous.latestRemovedMtime + 1);
                byPath.put(path, new Shipped(digest, seconds));
            } else if (before.digest().equals(digest)) {
                byPath.put(path, before);
            } else {
                byPath.put(path, new Shipped(digest, Math.max(now, before.seconds() + 1)));
            }
        });
        long latestRemovedMtime = previous.byPath.entrySet().stream()
                .filter(file -> !byPath.containsKey(file.getKey()))
                .mapToLong(file -> file.getValue().seconds())
                .reduce(previous.latestRemovedMtime, Math::max);
        return new ShippedFiles(byPath, latestRemovedMtime);
    }

    /**
     * Fills a new folder with those of these files that differ from the present ones. It copies rather than links, since
     * the app may write into any file of its root.
     */
    public void stage(Snapshot snapshot, Path folder, ShippedFiles present) throws IOException {
        Files.createDirectories(folder);
        for (Map.Entry<String, Shipped> file : byPath.entrySet()) {
            if (!differs(file.getKey(), present)) {
                continue;
            }
            Path target = folder.resolve(file.getKey());
            if (!Files.isDirectory(target.resolveSibling(""))) {
                Files.createDirectories(target.resolveSibling(""));
            }
            if (AppLayout.isFolder(file.getKey())) {
                Files.createDirectory(target);
            } else {
                Files.copy(snapshot.blob(file.getValue().digest()), target);
                Files.setLastModifiedTime(target, FileTime.from(file.getValue().seconds(), SECONDS));
            }
        }
    }

    /** Turns a folder that was filled with other files into one with all of these. It copies only those that differ. */
    public void restage(Snapshot snapshot, Path folder, ShippedFiles present) throws IOException {
        NavigableMap<String, Shipped> same = new TreeMap<>();
        for (Map.Entry<String, Shipped> file : present.byPath.descendingMap().entrySet()) {
            if (file.getValue().equals(byPath.get(file.getKey()))) {
                same.put(file.getKey(), file.getValue());
            } else {
                Files.delete(folder.resolve(file.getKey()));
            }
        }
        stage(snapshot, folder, new ShippedFiles(same));
    }

    /**
     * Puts these files in place of the present ones, and touches nothing else in the root. Each is renamed from the
     * staged folder, since requests may be reading the one that it replaces.
     */
    public void install(Path staged, Path root, ShippedFiles present, ChangeListener listener) throws IOException {
        for (String path : present.byPath.descendingKeySet()) {
            if (!byPath.containsKey(path)) {
                listener.beforeChange(path);
                try {
                    Files.deleteIfExists(root.resolve(path));
                } catch (DirectoryNotEmptyException holdsFilesOfTheApp) {
                    // From now on the folder is the app's own.
                }
            }
        }
        String movedFolder = null;
        for (String path : byPath.keySet()) {
            if (!differs(path, present) || (movedFolder != null && path.startsWith(movedFolder))) {
                continue;
            }
            listener.beforeChange(path);
            Path target = root.resolve(path);
            if (!(AppLayout.isFolder(path) && Files.isDirectory(target))) {
                Files.createDirectories(target.getParent());
                Files.move(staged.resolve(path), target, ATOMIC_MOVE);
                movedFolder = AppLayout.isFolder(path) ? path : null;
            }
        }
    }

    private boolean differs(String path, ShippedFiles present) {
        Shipped there = present.byPath.get(path);
        return there == null
                || !there.digest()
                        .equals(Objects.requireNonNull(byPath.get(path)).digest());
    }
}
