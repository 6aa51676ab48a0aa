package dev.berth.core.snapshot;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.berth.core.config.DurableFiles;
import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.watch.Folders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Makes a home ready for one Berth, and keeps every other out of it. */
final class HomeLock {
    private static final String FORMAT = "2";

    /** Whoever owns a part of data/ migrates it on finding the older layout there. */
    private static final String OLDER_FORMAT = "1";

    private final FileChannel channel;

    private HomeLock(FileChannel channel) {
        this.channel = channel;
    }

    static HomeLock acquire(Home home) throws IOException, Refusal {
        for (Path folder : List.of(home.data(), home.work())) {
            makePrivate(folder);
        }
        HomeLock lock = new HomeLock(FileChannel.open(home.data().resolve(".lock"), CREATE, WRITE));
        try {
            if (lock.channel.tryLock() == null) {
                throw new Refusal(
                        "Another Berth is running in " + home.root() + ".",
                        "Stop it, or give this one its own --home.");
            }
            checkFormat(home.data().resolve(".format"));
        } catch (IOException | Refusal e) {
            lock.release();
            throw e;
        }
        makeUnlessItHadContent(home.deploy(), home.work().resolve("apps"));
        makeUnlessItHadContent(home.lib(), home.work().resolve("lib"));
        return lock;
    }

    /** An empty folder in place of one that is not mounted yet would read as the removal of all that was in it. */
    private static void makeUnlessItHadContent(Path folder, Path copies) {
        if (!Folders.hasContent(copies)) {
            // The home may be read-only. The watcher copes with the absence.
            folder.toFile().mkdir();
        }
    }

    void release() {
        try {
            channel.close();
        } catch (IOException e) {
            Log.warn("The home's lock was not released: " + e);
        }
    }

    private static void makePrivate(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            DurableFiles.createDirectories(folder);
        }
        try {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        } catch (IOException notOurs) {
            Log.warn(folder + " could not be made private: " + notOurs, "Make Berth's user its owner.");
        }
    }

    private static void checkFormat(Path file) throws IOException, Refusal {
        String format = Files.exists(file) ? Files.readString(file).strip() : "";
        if (format.equals(OLDER_FORMAT)) {
            Log.info("data/ is migrated to format " + FORMAT + ", which earlier releases do not open");
        }
        if (format.isEmpty() || format.equals(OLDER_FORMAT)) {
            DurableFiles.replace(Files.writeString(file.resolveSibling(".format.tmp"), FORMAT + "\n"), file);
        } else if (!format.equals(FORMAT)) {
            throw new Refusal(
                    file + " says format " + format + ", and this Berth knows only formats up to " + FORMAT + ".",
                    "Run the newer Berth that wrote it.");
        }
    }
}
