package dev.berth.core.snapshot;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.loading.ClassScan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;

/**
 * A drop that has been copied and checked, and is about to become a snapshot.
 *
 * @param name the drop's name, for messages
 * @param files the digest of each file by its path; an editor may change this map
 * @param blobs the content of each digest
 * @param ownClasses the scan of WEB-INF/classes
 * @param notes sentences for the log; an editor may add some
 * @param scratch a path where nothing is yet, for temporary files that their maker deletes
 */
public record Draft(
        String name,
        Settings appSettings,
        NavigableMap<String, String> files,
        Blobs blobs,
        ClassScan ownClasses,
        List<String> notes,
        Path scratch) {

    @FunctionalInterface
    public interface Editor {
        void edit(Draft draft) throws IOException, Refusal;
    }
}
