package dev.berth.core.snapshot;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.berth.core.config.Sha256;
import dev.berth.core.watch.FileStamp;
import dev.berth.core.watch.Folders;
import dev.berth.core.watch.Listing;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The file contents of one app's snapshots, each kept once in a file named by its digest. Callers hold the lock of
 * {@link AppSnapshots}.
 */
public final class Blobs {
    static final int SMALL = 1 << 16;

    private final Path folder;
    private final Set<String> verified = new HashSet<>();
    private final Map<String, String> derived = new HashMap<>();

    /** The digests of the files of the latest directory, by which an edit costs only the files that it has changed. */
    Map<FileStamp, String> byStamp = Map.of();

    Blobs(Path folder) {
        this.folder = folder;
    }

    public Path path(String digest) {
        return folder.resolve(digest);
    }

    /** Nothing is synced to disk, so what an earlier process wrote is checked once before it is trusted. */
    boolean has(String digest) throws IOException {
        if (!Files.exists(path(digest))) {
            verified.remove(digest);
        } else if (!verified.contains(digest) && Sha256.of(path(digest)).equals(digest)) {
            verified.add(digest);
        }
        return verified.contains(digest);
    }

    /** Stores a copy of the file, and returns its digest. */
    public String put(Path file) throws IOException {
        if (Files.size(file) >= SMALL) {
            String digest = Sha256.of(file);
            if (has(digest)) {
                return digest;
            }
        }
        try (InputStream in = Files.newInputStream(file)) {
            return put(in);
        }
    }

    String put(InputStream in) throws IOException {
        byte[] head = in.readNBytes(SMALL);
        String digest;
        if (head.length < SMALL) {
            digest = Sha256.of(head);
            if (has(digest)) {
                return digest;
            }
            Files.write(path(digest), head);
        } else {
            Path incoming = folder.resolve("incoming");
            try (OutputStream out = Files.newOutputStream(incoming)) {
                digest = Sha256.whileCopying(new SequenceInputStream(new ByteArrayInputStream(head), in), out);
            }
            if (has(digest)) {
                Files.delete(incoming);
            } else {
                Files.move(incoming, path(digest), ATOMIC_MOVE);
            }
        }
        verified.add(digest);
        return digest;
    }

    /** The blob that was made earlier, by inflating or converting, from the source that the key identifies. */
    public @Nullable String derivedFrom(String key) throws IOException {
        String digest = derived.get(key);
        return digest != null && has(digest) ? digest : null;
    }

    public Map<String, String> derived() {
        return derived;
    }

    void forget() {
        verified.clear();
        derived.clear();
    }

    void keepOnly(Set<String> digests) throws IOException {
        verified.retainAll(digests);
        derived.values().retainAll(digests);
        for (Path blob : Listing.children(folder)) {
            if (!digests.contains(blob.getFileName().toString())) {
                Folders.delete(blob);
            }
        }
    }
}
