package dev.berth.core.watch;

import java.util.Set;

/** Compares successive listings of one drop or folder, to tell when a change has come to rest. */
final class Debouncer {
    private final WatchTimes times;
    private Listing reported = new Listing();
    private Listing latest = reported;
    private Set<String> transfers = Set.of();
    private Set<String> reportedTransfers = Set.of();
    private long latestSince;
    private int changes;
    private boolean filesVanished;

    Debouncer(WatchTimes times) {
        this.times = times;
    }

    void update(Listing listing, long unchangedFor) {
        if (latest.isOutdated() || !listing.sameAs(latest)) {
            latest = listing;
            latestSince = WatchTimes.now() - unchangedFor;
            changes++;
            filesVanished |= listing.isPartOf(reported);
        } else if (!listing.transfers().equals(transfers)) {
            latestSince = WatchTimes.now() - unchangedFor;
        }
        transfers = listing.transfers();
    }

    Listing latest() {
        return latest;
    }

    boolean isPending() {
        return changes > 0;
    }

    /** Whether there has been one change, and the quiet time has not passed since. */
    boolean isAtFirstChange() {
        return changes == 1 && !isUnchangedFor(times.quiet());
    }

    boolean isUnchangedFor(long millis) {
        return WatchTimes.now() - latestSince >= millis;
    }

    /**
     * Whether nothing has changed for the quiet time. The longer vanish time applies where files were deleted and are
     * not all back, as between rm -rf and the end of cp -r, and where an upload's temporary file is still there.
     */
    boolean isQuiet() {
        boolean renamed = latest.isRenamed() || (changes == 1 && latest.isLinkMovedSince(reported));
        boolean missing = filesVanished
                && !renamed
                && !latest.entries().keySet().containsAll(reported.entries().keySet());
        boolean unfinished = missing || !reportedTransfers.containsAll(transfers);
        return isUnchangedFor(unfinished ? Math.max(times.vanish(), times.quiet()) : times.quiet());
    }

    void markReported() {
        reported = latest;
        reportedTransfers = transfers;
        changes = 0;
        filesVanished = false;
    }
}
