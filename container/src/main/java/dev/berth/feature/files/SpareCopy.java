package dev.berth.feature.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.berth.core.snapshot.ShippedFiles;
import dev.berth.core.snapshot.ShippedFiles.Shipped;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.watch.FileStamp;
import dev.berth.core.watch.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * The shipped files that one app's last redeploy left over. They are kept for a while, so that the next redeploy has to
 * copy only those that differ.
 */
final class SpareCopy {
    private final ScheduledExecutorService housekeeping;
    private final Duration keepTime;
    private @Nullable Copy spare;
    private @Nullable Future<?> expiry;

    /**
     * @param files what the folder held once; some may have been moved out since
     * @param writtenAt when Berth last wrote there, by the file system's clock
     */
    record Copy(Path folder, ShippedFiles files, long writtenAt) {
        /** The files that are there. Empty where an app has touched any, or someone who took the folder for rubbish. */
        Optional<ShippedFiles> untouched() throws IOException {
            FileStamp top = FileStamp.of(folder, NOFOLLOW_LINKS);
            if (!top.isDirectory() || top.mtime() > writtenAt || isRestricted(top)) {
                return Optional.empty();
            }
            NavigableMap<String, Shipped> present = new TreeMap<>();
            for (Map.Entry<String, Shipped> file : files.byPath().entrySet()) {
                FileStamp stamp;
                try {
                    stamp = FileStamp.of(folder.resolve(file.getKey()), NOFOLLOW_LINKS);
                } catch (NoSuchFileException movedOut) {
                    continue;
                }
                long mtime = SECONDS.toNanos(file.getValue().seconds());
                if (stamp.ctime() > writtenAt
                        || isRestricted(stamp)
                        || (!stamp.isDirectory() && stamp.mtime() != mtime)) {
                    return Optional.empty();
                }
                present.put(file.getKey(), file.getValue());
            }
            return Optional.of(new ShippedFiles(present));
        }

        /** The ctime misses a chmod of the top folder, which Berth renames, and one from before Berth's last write. */
        private static boolean isRestricted(FileStamp stamp) {
            int needed = stamp.isDirectory() ? 0700 : 0600;
            return (stamp.mode() & needed) != needed;
        }
    }

    SpareCopy(ScheduledExecutorService housekeeping, Duration keepTime) {
        this.housekeeping = housekeeping;
        this.keepTime = keepTime;
    }

    /** Takes the folder over, in place of any earlier one. It must hold nothing of the app's own. */
    synchronized void keep(Copy copy) {
        take().ifPresent(this::discardLater);
        spare = copy;
        expiry = housekeeping.schedule(() -> take().ifPresent(this::discardLater), keepTime.toMillis(), MILLISECONDS);
    }

    /** The caller must use or delete its folder. */
    synchronized Optional<Copy> take() {
        Optional<Copy> taken = Optional.ofNullable(spare);
        spare = null;
        if (expiry != null) {
            expiry.cancel(false);
        }
        return taken;
    }

    /** Fills a new folder with the files, from the spare copy where there is one. */
    void stage(Snapshot snapshot, ShippedFiles files, Path folder) throws IOException {
        Optional<Copy> copy = take();
        Optional<ShippedFiles> present = copy.flatMap(each -> moveIfUntouched(each, folder));
        files.restage(snapshot, folder, present.orElse(ShippedFiles.NONE));
    }

    private Optional<ShippedFiles> moveIfUntouched(Copy copy, Path folder) {
        try {
            Optional<ShippedFiles> present = copy.untouched();
            if (present.isPresent()) {
                Files.move(copy.folder(), folder);
                return present;
            }
        } catch (IOException unreadable) {
            // That counts as touched.
        }
        discardLater(copy);
        return Optional.empty();
    }

    private void discardLater(Copy copy) {
        housekeeping.execute(() -> Folders.discard(copy.folder()));
    }
}
