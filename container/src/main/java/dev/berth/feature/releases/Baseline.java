package dev.berth.feature.releases;

import dev.berth.feature.releases.JournalEntry.EntryKey;
import java.util.List;
import java.util.Optional;

/** What a generation's share of errors is compared with: the counts of the generation of that number. */
record Baseline(long generation, Counts counts) {
    /** After this many requests without being marked, a release has shown what is usual for it. */
    private static final int SETTLED_REQUESTS = 200;

    /**
     * It is the predecessor's. But a release that has been failing, or is restarted before it has settled, keeps the
     * baseline that it had. Otherwise a reload would make a bad release its own measure.
     *
     * @param journal newest first
     */
    static Optional<Baseline> of(JournalEntry entry, List<JournalEntry> journal) {
        List<JournalEntry> earlier = journal.stream()
                .filter(each -> each.id < entry.id && each.hasServed())
                .toList();
        if (earlier.isEmpty()) {
            return Optional.empty();
        }
        long requests = 0;
        for (JournalEntry same : earlier.stream().filter(entry::isSameReleaseAs).toList()) {
            if (same.has(EntryKey.OUTCOME, "failing")) {
                return of(same, earlier);
            }
            requests += same.total().requests();
            if (requests >= SETTLED_REQUESTS) {
                return Optional.of(ofPredecessor(earlier));
            }
        }
        return entry.isSameReleaseAs(earlier.get(0))
                ? of(earlier.get(0), earlier)
                : Optional.of(ofPredecessor(earlier));
    }

    /**
     * The worse of its release's whole record and of its latest requests. The first covers errors that come now and
     * then, and the second an outage of something that both depend on.
     */
    private static Baseline ofPredecessor(List<JournalEntry> earlier) {
        JournalEntry predecessor = earlier.get(0);
        Counts whole = earlier.stream()
                .filter(predecessor::isSameReleaseAs)
                .map(JournalEntry::total)
                .reduce(Counts.NONE, Counts::plus);
        Counts latest = predecessor.latest();
        return new Baseline(predecessor.number(EntryKey.GENERATION), latest.share() > whole.share() ? latest : whole);
    }
}
