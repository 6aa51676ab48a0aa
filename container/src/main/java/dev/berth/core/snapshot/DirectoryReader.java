package dev.berth.core.snapshot;

import dev.berth.core.config.Refusal;
import dev.berth.core.watch.FileStamp;
import dev.berth.core.watch.Listing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Copies a directory drop into blobs. */
record DirectoryReader(Path drop, String name, boolean followLinks, DropLimits limits)
        implements AppSnapshots.DropReader {
    @Override
    public NavigableMap<String, String> files(Blobs blobs, List<String> notes) throws IOException, Refusal {
        // A link that moves meanwhile must not mix two releases.
        Path real = drop.toRealPath();
        long listedAt = System.currentTimeMillis();
        Listing listing = Listing.of(real, followLinks);
        if (listing.problem().isPresent()) {
            throw new Refusal(listing.problem().get());
        }
        Map<String, FileStamp> entries = listing.entries();
        if (entries.size() - 1 > limits.entries()) {
            throw limits.tooMany(name);
        }
        if (entries.values().stream().mapToLong(FileStamp::size).sum() > limits.bytes()) {
            throw limits.tooLarge(name);
        }
        notes.addAll(listing.notes());
        checkNoAppInside(entries.keySet(), notes);
        NavigableMap<String, String> files = new TreeMap<>();
        Map<FileStamp, String> byStamp = new HashMap<>();
        for (Map.Entry<String, FileStamp> entry : entries.entrySet()) {
            FileStamp stamp = entry.getValue();
            if (stamp.isFile()) {
                String known = blobs.byStamp.get(stamp);
                String digest = known != null && blobs.has(known) ? known : blobs.put(real.resolve(entry.getKey()));
                files.put(entry.getKey(), digest);
                if (stamp.isSettledBy(listedAt)) {
                    byStamp.put(stamp, digest);
                }
            } else if (!entry.getKey().isEmpty()) {
                files.put(entry.getKey(), Snapshot.FOLDER);
            }
        }
        blobs.byStamp = byStamp;
        return files;
    }

    /** Where its target exists, cp -r copies into it. The old version would go on serving, and publish the new one. */
    private void checkNoAppInside(Set<String> paths, List<String> notes) throws Refusal {
        if (paths.contains(name + "/WEB-INF/")) {
            throw new Refusal(
                    name + " holds a second app in " + name + "/" + name
                            + "/, as after cp -r onto a folder that exists.",
                    "Remove that folder. To copy over the drop, end the source in /. as in cp -r build/shop/. deploy/shop");
        }
        for (String path : paths) {
            if (path.substring(path.indexOf('/') + 1).equals("WEB-INF/") && !path.equals("WEB-INF/")) {
                notes.add(
                        path + " counts as plain files, and is not the app's WEB-INF/. Did cp -r copy into the drop?");
            }
        }
    }
}
