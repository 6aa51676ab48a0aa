package dev.berth.feature.releases;

import dev.berth.core.history.HistoryEntry;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One entry of a journal, as its file holds it. docs/data.md lists the keys. The journal's lock guards it. */
final class JournalEntry {
    static final String FORMAT = "1";

    final long id;
    final Properties values = new Properties();

    enum EntryKey {
        FORMAT,
        TIME,
        CAUSE,
        GENERATION,
        LAST_GENERATION,
        OUTCOME,
        RELEASE,
        FILE,
        SHA256,
        SNAPSHOT,
        VERSION,
        COMMIT,
        ORDER,
        MILLIS,
        REQUESTS,
        ERRORS,
        LATEST_REQUESTS,
        LATEST_ERRORS,
        EDITS,
        PROBLEM,
        ADVICE,
        TRACE,
        VERDICT;

        private final String written = name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    JournalEntry(long id) {
        this.id = id;
    }

    /** Null removes the key. */
    void set(EntryKey key, @Nullable Object value) {
        if (value == null) {
            values.remove(key.written);
        } else {
            values.setProperty(key.written, value.toString());
        }
    }

    @Nullable
    String text(EntryKey key) {
        return values.getProperty(key.written);
    }

    boolean has(EntryKey key, Object value) {
        return value.toString().equals(text(key));
    }

    /** 0 where there is none. */
    long number(EntryKey key) {
        try {
            return Long.parseLong(values.getProperty(key.written, "0"));
        } catch (NumberFormatException damaged) {
            return 0;
        }
    }

    boolean hasServed() {
        return number(EntryKey.RELEASE) > 0;
    }

    boolean isSameReleaseAs(JournalEntry other) {
        return hasServed() && number(EntryKey.RELEASE) == other.number(EntryKey.RELEASE);
    }

    boolean isKeptIn(Set<String> keptReleases) {
        return hasServed() && keptReleases.contains(String.valueOf(text(EntryKey.SNAPSHOT)));
    }

    Counts total() {
        return new Counts(number(EntryKey.REQUESTS), number(EntryKey.ERRORS));
    }

    Counts latest() {
        return new Counts(number(EntryKey.LATEST_REQUESTS), number(EntryKey.LATEST_ERRORS));
    }

    void setCounts(Counts total, Counts latest) {
        set(EntryKey.REQUESTS, total.requests());
        set(EntryKey.ERRORS, total.errors());
        set(EntryKey.LATEST_REQUESTS, latest.requests());
        set(EntryKey.LATEST_ERRORS, latest.errors());
    }

    /** The set has the ids of the releases that are kept. */
    HistoryEntry view(boolean current, Set<String> kept) {
        String outcome = String.valueOf(text(EntryKey.OUTCOME));
        return new HistoryEntry(
                number(EntryKey.TIME),
                String.valueOf(text(EntryKey.CAUSE)),
                optional(EntryKey.GENERATION),
                current && outcome.equals("served") ? "serving" : outcome,
                current,
                optional(EntryKey.RELEASE),
                current || isKeptIn(kept),
                text(EntryKey.FILE),
                text(EntryKey.SHA256),
                text(EntryKey.SNAPSHOT),
                text(EntryKey.VERSION),
                text(EntryKey.COMMIT),
                text(EntryKey.ORDER),
                text(EntryKey.MILLIS) == null ? null : number(EntryKey.MILLIS),
                number(EntryKey.REQUESTS),
                number(EntryKey.ERRORS),
                number(EntryKey.EDITS),
                text(EntryKey.PROBLEM),
                text(EntryKey.ADVICE),
                text(EntryKey.TRACE),
                text(EntryKey.VERDICT));
    }

    private @Nullable Integer optional(EntryKey key) {
        return number(key) > 0 ? (int) number(key) : null;
    }
}
