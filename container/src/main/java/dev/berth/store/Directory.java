package dev.berth.store;

import dev.berth.problem.Refusal;
import dev.berth.watch.Listing;
import dev.berth.watch.Stamp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Copies a directory drop into blobs. */
record Directory(Path drop, String name, boolean followLinks, Limits limits) implements Shelf.Source {
    @Override
    public NavigableMap<String, String> files(Blobs blobs, List<String> notes) throws IOException, Refusal {
        // A link that moves meanwhile must not mix two releases.
        Path real = drop.toRealPath();
        Listing listing = Listing.of(real, followLinks);
        if (listing.problem().isPresent()) {
            throw new Refusal(listing.problem().get());
        }
        Map<String, Stamp> entries = listing.entries();
        if (entries.size() - 1 > limits.entries()) {
            throw limits.tooMany(name);
        }
        if (entries.values().stream().mapToLong(Stamp::size).sum() > limits.bytes()) {
            throw limits.tooLarge(name);
        }
        notes.addAll(listing.notes());
        NavigableMap<String, String> files = new TreeMap<>();
        for (String path : entries.keySet()) {
            if (!path.isEmpty()) {
                files.put(path, Layout.isFolder(path) ? Snapshot.FOLDER : blobs.put(real.resolve(path)));
            }
        }
        return files;
    }
}
