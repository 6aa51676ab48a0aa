package dev.berth.core.snapshot;

import dev.berth.core.config.Refusal;
import dev.berth.core.watch.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One generation's writable copy of a snapshot, with the files that the app made in earlier generations. */
public final class Root {
    private final AppFiles data;
    private final RootFolder site;
    private final Path temp;
    private final Map<Path, String> digests = new LinkedHashMap<>();

    Root(AppFiles data, RootFolder site, Path temp, Snapshot snapshot) {
        this.data = data;
        this.site = site;
        this.temp = temp;
        snapshot.files().forEach((path, digest) -> {
            if (AppLayout.isLibrary(path)) {
                digests.put(site.root().resolve(path), digest);
            }
        });
    }

    public Path dir() {
        return site.root();
    }

    /** An empty folder under work/ that no other generation has. */
    public Path temp() {
        return temp;
    }

    /** WEB-INF/classes, whether or not it exists, then the jars in name order. */
    public List<Path> classPath() {
        List<Path> classPath = new ArrayList<>(List.of(dir().resolve(AppLayout.CLASSES)));
        classPath.addAll(digests.keySet());
        return classPath;
    }

    /** The SHA-256 of each jar on the class path. */
    public Map<Path, String> digests() {
        return Collections.unmodifiableMap(digests);
    }

    /** Call just before the switch: takes in what the serving generation has saved meanwhile, and takes its place. */
    public void started() {
        data.started(site);
    }

    /** Brings the root to a snapshot that differs only in pages. */
    public void showPages(Snapshot snapshot) throws Refusal {
        try {
            data.showPages(site, snapshot);
        } catch (IOException e) {
            throw SnapshotStore.failure("The edited pages", e);
        }
    }

    /** Call once the generation's loader is closed, also where it was refused. A second call does nothing. */
    public void retire() {
        data.retire(site);
        Folders.discard(temp);
    }
}
