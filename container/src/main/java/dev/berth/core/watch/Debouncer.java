package dev.berth.core.watch;

import java.util.Set;

/** Follows the listings of one thing, and knows how long the newest has stood. */
final class Debouncer {
    private final WatchTimes times;
    private Listing reported = new Listing();
    private Listing seen = reported;
    private Set<String> transfers = Set.of();
    private Set<String> abandoned = Set.of();
    private long seenSince;
    private int changes;
    private boolean shrank;

    Debouncer(WatchTimes times) {
        this.times = times;
    }

    void see(Listing listing, long unchangedFor) {
        if (seen.isOutdated() || !listing.sameAs(seen)) {
            seen = listing;
            seenSince = WatchTimes.now() - unchangedFor;
            changes++;
            shrank |= listing.isPartOf(reported);
        } else if (!listing.transfers().equals(transfers)) {
            seenSince = WatchTimes.now() - unchangedFor;
        }
        transfers = listing.transfers();
    }

    Listing seen() {
        return seen;
    }

    boolean isPending() {
        return changes > 0;
    }

    boolean hasStood(long millis) {
        return WatchTimes.now() - seenSince >= millis;
    }

    /**
     * Waits longer where files were seen to vanish and are not all back, as between rm -rf and the end of cp -r, and
     * where a transfer has begun and not ended.
     */
    boolean isQuiet() {
        boolean renamed = seen.isRenamed() || (changes == 1 && seen.isLinkMovedSince(reported));
        boolean missing = shrank
                && !renamed
                && !seen.entries().keySet().containsAll(reported.entries().keySet());
        boolean unfinished = missing || !abandoned.containsAll(transfers);
        return hasStood(unfinished ? Math.max(times.vanish(), times.quiet()) : times.quiet());
    }

    void report() {
        reported = seen;
        abandoned = transfers;
        changes = 0;
        shrank = false;
    }
}
