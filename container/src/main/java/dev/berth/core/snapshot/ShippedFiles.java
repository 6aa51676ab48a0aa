package dev.berth.core.snapshot;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.berth.core.config.Sha256;
import dev.berth.core.watch.FileStamp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The files that a snapshot put into a root, as opposed to those that the app made there. */
final class ShippedFiles {
    /** The mtime is in whole seconds, so that any write by the app shows. */
    private record Copy(String digest, long seconds) {
        @Override
        public String toString() {
            return digest + " " + seconds;
        }
    }

    private final Map<String, Copy> copies = new HashMap<>();

    static Optional<ShippedFiles> read(Path record) throws IOException {
        return RecordFile.read(record).map(rows -> {
            ShippedFiles shipped = new ShippedFiles();
            rows.forEach((path, value) -> {
                String[] parts = value.split(" ", -1);
                shipped.copies.put(path, new Copy(parts[0], Long.parseLong(parts[1])));
            });
            return shipped;
        });
    }

    void write(Path record) throws IOException {
        RecordFile.write(record, copies);
    }

    Set<String> paths() {
        return copies.keySet();
    }

    @Nullable
    String digest(String path) {
        Copy copy = copies.get(path);
        return copy == null ? null : copy.digest;
    }

    /** Copies rather than links, since the app may write into any file of its root. */
    void copy(Snapshot snapshot, String path, String digest, Path root, ShippedFiles before) throws IOException {
        if (AppLayout.isFolder(path)) {
            Files.createDirectory(root.resolve(path));
            copies.put(path, new Copy(digest, 0));
        } else {
            copies.put(
                    path,
                    stamped(Files.copy(snapshot.blob(digest), root.resolve(path)), digest, before.copies.get(path)));
        }
    }

    /** Replaces a file that requests may be reading. */
    void replace(Snapshot snapshot, String path, String digest, Path root) throws IOException {
        if (AppLayout.isFolder(path)) {
            Files.createDirectories(root.resolve(path));
            copies.put(path, new Copy(digest, 0));
        } else {
            Path page = Files.copy(snapshot.blob(digest), root.resolveSibling("page"), REPLACE_EXISTING);
            Copy copy = stamped(page, digest, copies.get(path));
            Files.createDirectories(root.resolve(path).getParent());
            Files.move(page, root.resolve(path), ATOMIC_MOVE);
            copies.put(path, copy);
        }
    }

    /** Whether the file is shipped and the app has not changed it. */
    boolean isIntact(String path, Path file, FileStamp stamp) throws IOException {
        Copy copy = copies.get(path);
        return copy != null
                && stamp.isFile()
                && (stamp.mtime() == SECONDS.toNanos(copy.seconds)
                        || Sha256.of(file).equals(copy.digest));
    }

    boolean has(String path, boolean isFolder) {
        return copies.containsKey(isFolder ? path + "/" : path);
    }

    /** Whether something shipped stands at this path, or a shipped file stands where it needs a folder. */
    boolean occupies(String path) {
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            if (has(path.substring(0, slash), false)) {
                return true;
            }
        }
        return has(path, false) || has(path, true);
    }

    /**
     * Browsers and the JSP compiler go by mtime, and builds give different content the same one. So a file keeps its
     * time for as long as it keeps its content, and otherwise gets a later one.
     */
    private static Copy stamped(Path file, String digest, @Nullable Copy before) throws IOException {
        long now = System.currentTimeMillis() / 1000;
        Copy copy = before != null && before.digest.equals(digest)
                ? before
                : new Copy(digest, before == null ? now : Math.max(now, before.seconds + 1));
        Files.setLastModifiedTime(file, FileTime.from(copy.seconds, SECONDS));
        return copy;
    }
}
