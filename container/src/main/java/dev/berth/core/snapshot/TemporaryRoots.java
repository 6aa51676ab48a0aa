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
    public Root create(String app, Snapshot snapshot, boolean overlap) throws IOException {
        TemporaryRoot root = new TemporaryRoot(app, store.scratchPath("root"));
        try {
            root.shipped = nextFiles(app, snapshot);
            root.shipped.stage(snapshot, root.dir, ShippedFiles.NONE);
            return root;
        } catch (IOException e) {
            root.close();
            throw e;
        }
    }

    private ShippedFiles nextFiles(String app, Snapshot snapshot) {
        ShippedFiles next = ShippedFiles.of(snapshot, latest.getOrDefault(app, ShippedFiles.NONE));
        latest.put(app, next);
        return next;
    }

    private final class TemporaryRoot implements Root {
        private final String app;
        private final Path dir;
        private ShippedFiles shipped = ShippedFiles.NONE;

        TemporaryRoot(String app, Path dir) {
            this.app = app;
            this.dir = dir;
        }

        @Override
        public Path dir() {
            return dir;
        }

        @Override
        public void showPages(Snapshot edited) throws IOException {
            ShippedFiles next = nextFiles(app, edited);
            Path staged = store.scratchPath("pages");
            try {
                next.stage(edited, staged, shipped);
                next.install(staged, dir, shipped, path -> {});
                shipped = next;
            } finally {
                Folders.discard(staged);
            }
        }

        @Override
        public void close() {
            Folders.discard(dir);
        }
    }
}
