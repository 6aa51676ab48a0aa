package dev.berth.core.snapshot;

import java.io.IOException;
import java.nio.file.Path;

/** One generation's writable copy of a snapshot. */
public interface Root extends AutoCloseable {
    @FunctionalInterface
    interface Factory {
        /** The snapshot may be closed afterwards. */
        Root create(String app, int generation, Snapshot snapshot) throws IOException;
    }

    Path dir();

    /** The generation has started, and is about to get requests. */
    default void beforeSwitch() {}

    /** Updates the files to a snapshot that differs only in pages, while requests are reading them. */
    void showPages(Snapshot edited) throws IOException;

    /** Is called once the generation's loader is closed, also where it was refused. */
    @Override
    void close();
}
