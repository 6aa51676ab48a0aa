package dev.berth.core.snapshot;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.stream.Stream;

/** Berth's private, unchanging copy of a drop. Each one that the store hands out must be closed. */
public final class Snapshot implements AutoCloseable {
    /** What a folder has in place of a digest. */
    static final String FOLDER = "-";

    public enum Change {
        NONE,
        /** Only static files, JSP files and tag files. */
        PAGES,
        CODE
    }

    private final AppSnapshots owner;
    private final String id;
    private final NavigableMap<String, String> files;
    private final List<String> notes;

    Snapshot(AppSnapshots owner, String id, NavigableMap<String, String> files, List<String> notes) {
        this.owner = owner;
        this.id = id;
        this.files = files;
        this.notes = List.copyOf(notes);
    }

    /** The same for equal content, however it was packed. */
    public String id() {
        return id;
    }

    public Change since(Snapshot earlier) {
        if (id.equals(earlier.id)) {
            return Change.NONE;
        }
        boolean pages = Stream.concat(files.keySet().stream(), earlier.files.keySet().stream())
                .allMatch(path -> AppLayout.isPage(path) || Objects.equals(files.get(path), earlier.files.get(path)));
        return pages ? Change.PAGES : Change.CODE;
    }

    /** Sentences for the log, on what was left out or converted. */
    public List<String> notes() {
        return notes;
    }

    /** Another handle, to be closed separately. Some handle on the same content must still be open. */
    public Snapshot share() {
        return owner.share(this);
    }

    /** Lets the store prune this snapshot, unless it is that of a kept release. A second call does nothing. */
    @Override
    public void close() {
        owner.release(this);
    }

    /** The digest of each jar of WEB-INF/lib, by its place in this root, in name order. */
    public Map<Path, String> jarsIn(Path root) {
        Map<Path, String> jars = new LinkedHashMap<>();
        files.forEach((path, digest) -> {
            if (AppLayout.isLibrary(path)) {
                jars.put(root.resolve(path), digest);
            }
        });
        return jars;
    }

    /** Digests by path, with each folder before what it holds. */
    public NavigableMap<String, String> files() {
        return files;
    }

    /** Writes it out as a directory, where nothing is yet. */
    public void copyTo(Path folder) throws IOException {
        ShippedFiles.of(this, ShippedFiles.NONE).stage(this, folder, ShippedFiles.NONE);
    }

    public Path blob(String digest) {
        return owner.blobs().path(digest);
    }
}
