package dev.berth.feature.files;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.berth.core.config.Sha256;
import dev.berth.core.snapshot.RecordFile;
import dev.berth.core.snapshot.ShippedFiles;
import dev.berth.core.snapshot.ShippedFiles.Shipped;
import dev.berth.core.watch.FileStamp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Tells the files that a snapshot put into a root from those that the app wrote. It is saved beside the root. */
record ShippedIndex(ShippedFiles files) {
    /** Empty where the file is absent or torn. */
    static Optional<ShippedIndex> read(Path file) throws IOException {
        return RecordFile.read(file).map(rows -> {
            Map<String, Shipped> byPath = new HashMap<>();
            rows.forEach((path, value) -> {
                String[] parts = value.split(" ", -1);
                byPath.put(path, new Shipped(parts[0], Long.parseLong(parts[1])));
            });
            return new ShippedIndex(new ShippedFiles(byPath));
        });
    }

    void write(Path file) throws IOException {
        Map<String, String> rows = new HashMap<>();
        files.byPath().forEach((path, shipped) -> rows.put(path, shipped.digest() + " " + shipped.seconds()));
        RecordFile.write(file, rows);
    }

    /** Whether the file is shipped and the app has not changed it. */
    boolean isIntact(String path, Path file, FileStamp stamp) throws IOException {
        Shipped shipped = files.byPath().get(path);
        return shipped != null
                && stamp.isFile()
                && (stamp.mtime() == SECONDS.toNanos(shipped.seconds())
                        || Sha256.of(file).equals(shipped.digest()));
    }

    boolean has(String path, boolean isFolder) {
        return files.byPath().containsKey(isFolder ? path + "/" : path);
    }

    /** Whether something is shipped at this path, or a shipped file is where the path needs a folder. */
    boolean occupies(String path) {
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            if (has(path.substring(0, slash), false)) {
                return true;
            }
        }
        return has(path, false) || has(path, true);
    }
}
