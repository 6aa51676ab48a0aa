package dev.berth.core.snapshot;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files that a snapshot put into a root, by path, as opposed to those that the app made there. */
public record ShippedFiles(Map<String, Shipped> byPath) {
    /** The mtime is set to a whole second, so that any write by the app changes it. */
    public record Shipped(String digest, long seconds) {}

    @FunctionalInterface
    public interface ChangeListener {
        void beforeChange(String path) throws IOException;
    }

    public static ShippedFiles none() {
        return new ShippedFiles(new HashMap<>());
    }

    /** Fills a new root. It copies rather than links, since the app may write into any file of its root. */
    public static ShippedFiles copy(Snapshot snapshot, Path root, ShippedFiles previous) throws IOException {
        Files.createDirectories(root);
        Map<String, Shipped> byPath = new HashMap<>();
        for (Map.Entry<String, String> file : snapshot.files().entrySet()) {
            String path = file.getKey();
            if (AppLayout.isFolder(path)) {
                Files.createDirectory(root.resolve(path));
                byPath.put(path, new Shipped(Snapshot.FOLDER, 0));
            } else {
                Path copy = Files.copy(snapshot.blob(file.getValue()), root.resolve(path));
                byPath.put(path, setTime(copy, file.getValue(), previous.byPath.get(path)));
            }
        }
        return new ShippedFiles(byPath);
    }

    /** Deletes and replaces files until the root matches the snapshot. */
    public void update(Snapshot snapshot, Path root, ChangeListener listener) throws IOException {
        List<String> removed = byPath.keySet().stream()
                .filter(path -> !snapshot.files().containsKey(path))
                .sorted(Comparator.reverseOrder())
                .toList();
        for (String path : removed) {
            listener.beforeChange(path);
            try {
                Files.deleteIfExists(root.resolve(path));
            } catch (DirectoryNotEmptyException holdsFilesOfTheApp) {
                // From now on the folder is the app's own.
            }
            byPath.remove(path);
        }
        for (Map.Entry<String, String> file : snapshot.files().entrySet()) {
            Shipped before = byPath.get(file.getKey());
            if (before == null || !before.digest().equals(file.getValue())) {
                listener.beforeChange(file.getKey());
                replace(snapshot, file.getKey(), file.getValue(), root);
            }
        }
    }

    /** By a rename, since requests may be reading the file. */
    private void replace(Snapshot snapshot, String path, String digest, Path root) throws IOException {
        if (AppLayout.isFolder(path)) {
            Files.createDirectories(root.resolve(path));
            byPath.put(path, new Shipped(Snapshot.FOLDER, 0));
        } else {
            Path page = Files.copy(snapshot.blob(digest), root.resolveSibling("page"), REPLACE_EXISTING);
            Shipped shipped = setTime(page, digest, byPath.get(path));
            Files.createDirectories(root.resolve(path).getParent());
            Files.move(page, root.resolve(path), ATOMIC_MOVE);
            byPath.put(path, shipped);
        }
    }

    /**
     * Browsers and the JSP compiler notice a change by the mtime, and reproducible builds give every file the same one.
     * So a file keeps its mtime for as long as it keeps its content, and otherwise gets a later one.
     */
    private static Shipped setTime(Path file, String digest, @Nullable Shipped before) throws IOException {
        long now = System.currentTimeMillis() / 1000;
        Shipped shipped = before != null && before.digest().equals(digest)
                ? before
                : new Shipped(digest, before == null ? now : Math.max(now, before.seconds() + 1));
        Files.setLastModifiedTime(file, FileTime.from(shipped.seconds(), SECONDS));
        return shipped;
    }
}
