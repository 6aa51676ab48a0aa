package dev.berth.feature.files;

import dev.berth.core.snapshot.ShippedFiles;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.watch.Folders;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One app's files, copied ahead of its next generation. */
final class SpareCopy {
    private final AtomicReference<@Nullable Copy> spare = new AtomicReference<>();

    private record Copy(Path folder, ShippedFiles files) {
        /** It has lain for minutes under a name that people may take for rubbish. */
        boolean isWhole() {
            return files.byPath().keySet().stream()
                    .allMatch(path -> folder.resolve(path).toFile().exists());
        }
    }

    /** Closing the result deletes the copy, unless it has been used. */
    Closeable make(Snapshot snapshot, ShippedFiles files, Path folder) throws IOException {
        Copy copy = new Copy(folder, files);
        try {
            files.stage(snapshot, folder, ShippedFiles.NONE);
        } catch (IOException e) {
            Folders.discard(folder);
            throw e;
        }
        Optional.ofNullable(spare.getAndSet(copy)).ifPresent(earlier -> Folders.discard(earlier.folder()));
        return () -> {
            if (spare.compareAndSet(copy, null)) {
                Folders.discard(folder);
            }
        };
    }

    /** Fills a new folder with the files, from the spare copy where there is one. */
    void stage(Snapshot snapshot, ShippedFiles files, Path folder) throws IOException {
        Copy copy = spare.getAndSet(null);
        if (copy != null && copy.isWhole() && copy.folder().toFile().renameTo(folder.toFile())) {
            files.restage(snapshot, folder, copy.files());
        } else {
            Optional.ofNullable(copy).ifPresent(unusable -> Folders.discard(unusable.folder()));
            files.stage(snapshot, folder, ShippedFiles.NONE);
        }
    }
}
