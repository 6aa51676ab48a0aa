package dev.berth.store;

import dev.berth.problem.Refusal;
import dev.berth.watch.Folders;
import dev.berth.watch.Listing;
import dev.berth.watch.Names;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A private copy of the jars in {@code lib/}, which stays whole while the originals are replaced. */
public final class Libraries implements AutoCloseable {
    private final Path folder;
    private final NavigableMap<String, String> digests = new TreeMap<>();

    Libraries(Path folder) {
        this.folder = folder;
    }

    /** The same for equal names and content. */
    public String id() {
        return Shelf.idOf(digests);
    }

    /** In name order. */
    public List<Path> jars() {
        return digests.keySet().stream().map(folder::resolve).toList();
    }

    /** Deletes the copy. */
    @Override
    public void close() {
        Folders.discard(folder);
    }

    void copy(Path lib) throws IOException, Refusal {
        Listing listing = Listing.ofFolder(lib, ".jar");
        if (listing.problem().isPresent()) {
            throw new Refusal(listing.problem().get());
        }
        Files.createDirectories(folder);
        for (String name : listing.entries().keySet()) {
            if (!Names.canSpell(name)) {
                throw new Refusal(Names.cannotSpell("lib/" + name));
            }
            try (InputStream in = Files.newInputStream(lib.resolve(name));
                    OutputStream out = Files.newOutputStream(folder.resolve(name))) {
                digests.put(name, Digest.whileCopying(in, out));
            }
            Inspection.checkJar("lib/" + name, folder.resolve(name));
        }
    }
}
