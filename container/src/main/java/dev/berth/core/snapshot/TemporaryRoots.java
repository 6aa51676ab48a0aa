package dev.berth.core.snapshot;

import dev.berth.core.watch.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Roots for a Berth in which no feature keeps an app's files: what the app writes there is deleted with the root. */
public final class TemporaryRoots implements Root.Factory {
    private final Map<String, ShippedFiles> latest = new ConcurrentHashMap<>();
    private final SnapshotStore store;

    public TemporaryRoots(SnapshotStore store) {
        this.store = store;
    }

    @Override
    public Root create(String app, int generation, Snapshot snapshot) throws IOException {
        Path folder = store.scratchPath("root");
        Path dir = folder.resolve("root");
        try {
            ShippedFiles shipped = ShippedFiles.copy(snapshot, dir, latest.getOrDefault(app, ShippedFiles.none()));
            latest.put(app, shipped);
            return new TemporaryRoot(folder, dir, shipped);
        } catch (IOException e) {
            Folders.discard(folder);
            throw e;
        }
    }

    private record TemporaryRoot(Path folder, Path dir, ShippedFiles shipped) implements Root {
        @Override
        public void showPages(Snapshot edited) throws IOException {
            shipped.update(edited, dir, path -> {});
        }

        @Override
        public void close() {
            Folders.discard(folder);
        }
    }
}
