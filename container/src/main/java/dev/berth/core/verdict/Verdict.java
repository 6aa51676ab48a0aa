package dev.berth.core.verdict;

import java.util.Locale;

/** What became of a retired loader. */
public enum Verdict {
    PENDING,
    UNLOADED,
    RETAINED;

    /** As the log and the API spell it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
