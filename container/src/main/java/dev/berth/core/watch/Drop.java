package dev.berth.core.watch;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** One entry of {@code deploy/}, as it was when the watcher looked. */
public final class Drop {
    private final DeployEntry entry;
    private final boolean followLinks;
    private final Listing listing;

    Drop(DeployEntry entry, boolean followLinks, Listing listing) {
        this.entry = entry;
        this.followLinks = followLinks;
        this.listing = listing;
    }

    public String app() {
        return entry.app();
    }

    public Path path() {
        return entry.path();
    }

    public boolean isWar() {
        return entry.kind() == DeployEntry.Kind.WAR;
    }

    /** The mtime of the WAR or of web.xml, which people touch to ask for a reload; 0 where there is no web.xml. */
    public long touched() {
        FileStamp stamp = listing.entries().get(isWar() ? "" : "WEB-INF/web.xml");
        return stamp == null ? 0 : stamp.mtime();
    }

    /** Whether a fresh listing still agrees. Where it does not, the watcher will report the drop again. */
    public boolean unchanged() {
        if (!Listing.of(path(), followLinks).sameAs(listing)) {
            listing.markOutdated();
        }
        return !listing.isOutdated();
    }

    /** The paths that differ in more than owners and permissions, as far as sizes and times show. A WAR's is empty. */
    public Stream<String> differencesFrom(Drop other) {
        Map<String, FileStamp> own = listing.entries();
        Map<String, FileStamp> others = other.listing.entries();
        return Stream.concat(own.keySet().stream(), others.keySet().stream()).filter(path -> {
            FileStamp stamp = own.get(path);
            FileStamp otherStamp = others.get(path);
            return stamp == null || otherStamp == null || !stamp.looksLike(otherStamp);
        });
    }
}
