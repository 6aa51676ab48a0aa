package dev.berth.core.snapshot;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The folder that a generation runs in: a writable copy of its snapshot. */
public interface Root extends AutoCloseable {
    @FunctionalInterface
    interface Factory {
        /**
         * Copies the snapshot, which may be closed afterwards.
         *
         * @param overlap whether the generation will start while others of the app run. If not, it may be given the
         *     folder that one of them still uses.
         */
        Root create(String app, Snapshot snapshot, boolean overlap) throws IOException;

        /** The folder that the app's next generation is expected to get. Not every factory can tell. */
        default Optional<Path> nextDir(String app, boolean overlap) {
            return Optional.empty();
        }
    }

    Path dir();

    /** Where the snapshot's files are until {@link #install}. */
    default Path staged() {
        return dir();
    }

    /** Moves the staged files into {@link #dir}. It is called just before the start, once that folder is free. */
    default void install() throws IOException {}

    /** The generation has started, and is about to get requests. */
    default void beforeSwitch() {}

    /** Updates the files to a snapshot that differs only in pages, while requests are reading them. */
    void showPages(Snapshot edited) throws IOException;

    /** Is called once the generation's loader is closed, also where it was refused. */
    @Override
    void close();
}
