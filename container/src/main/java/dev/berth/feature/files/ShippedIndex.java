package dev.berth.feature.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.berth.core.config.Sha256;
import dev.berth.core.snapshot.AppLayout;
import dev.berth.core.snapshot.RecordFile;
import dev.berth.core.snapshot.ShippedFiles;
import dev.berth.core.snapshot.ShippedFiles.Shipped;
import dev.berth.core.watch.FileNames;
import dev.berth.core.watch.FileStamp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Tells the files that a snapshot put into a root from those that the app wrote. It is saved beside the root. */
record ShippedIndex(ShippedFiles files) {
    static final ShippedIndex NONE = new ShippedIndex(ShippedFiles.NONE);

    /** Empty where the file is absent or torn. */
    static Optional<ShippedIndex> read(Path file) throws IOException {
        return RecordFile.read(file).map(rows -> {
            NavigableMap<String, Shipped> byPath = new TreeMap<>();
            rows.forEach((path, value) -> {
                String[] parts = value.split(" ", -1);
                if (FileNames.canEncode(path)) {
                    byPath.put(path, new Shipped(parts[0], Long.parseLong(parts[1])));
                }
            });
            return new ShippedIndex(new ShippedFiles(byPath));
        });
    }

    void write(Path file) throws IOException {
        Map<String, String> rows = new LinkedHashMap<>();
        files.byPath().forEach((path, shipped) -> rows.put(path, shipped.digest() + " " + shipped.seconds()));
        RecordFile.writeDurably(file, rows);
    }

    /**
     * Whether what lies at this path is a folder where one belongs, or a shipped file that the app has not changed.
     *
     * @param installedAt a later ctime shows a change that has kept the mtime, as a copy of another shipped file may
     */
    boolean isIntact(String path, Path root, long installedAt) throws IOException {
        Path file = root.resolve(path);
        FileStamp stamp = FileStamp.of(file, NOFOLLOW_LINKS);
        if (AppLayout.isFolder(path)) {
            return stamp.isDirectory();
        }
        Shipped shipped = files.byPath().get(path);
        return shipped != null
                && stamp.isFile()
                && ((stamp.mtime() == SECONDS.toNanos(shipped.seconds()) && stamp.ctime() <= installedAt)
                        || Sha256.of(file).equals(shipped.digest()));
    }

    boolean hasFile(Path path) {
        return files.byPath().containsKey(path.toString());
    }

    boolean hasFolder(Path path) {
        return path.toString().isEmpty() || files.byPath().containsKey(path + "/");
    }

    /** Whether something is shipped at this path, or a shipped file is where the path needs a folder. */
    boolean occupies(Path path) {
        for (Path each = path; each != null; each = each.getParent()) {
            if (hasFile(each)) {
                return true;
            }
        }
        return hasFolder(path);
    }
}
