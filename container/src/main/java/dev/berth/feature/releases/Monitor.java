package dev.berth.feature.releases;

import dev.berth.core.config.Log;
import dev.berth.core.history.AppError;
import dev.berth.core.history.Traffic;
import dev.berth.feature.releases.JournalEntry.EntryKey;
import java.util.List;
import java.util.Optional;

/**
 * Marks a generation's entry as failing for as long as its share of errors is worse than its baseline. It holds only
 * text and numbers. The journal's lock guards it, but for the counting in its window.
 */
final class Monitor {
    final JournalEntry entry;
    final RequestWindow window = new RequestWindow(System.nanoTime());
    private final String name;
    private final JournalFolder folder;
    private final RecentErrors errors;
    private Counts judged = Counts.NONE;
    private boolean warned;

    Monitor(String app, JournalEntry entry, JournalFolder folder, RecentErrors errors) {
        this.name = app + "#" + entry.number(EntryKey.GENERATION);
        this.entry = entry;
        this.folder = folder;
        this.errors = errors;
    }

    /** Brings the entry up to date, and returns whether the generation has just become failing. */
    boolean judge() {
        window.sample(System.nanoTime());
        Counts latest = window.latest();
        if (latest.equals(judged)) {
            return false;
        }
        boolean turnedToErrors = latest.mostlyErrors() && !judged.mostlyErrors();
        judged = latest;
        noteCounts();
        boolean wasFailing = isFailing();
        Baseline baseline = wasFailing || latest.isClearlyWorseThan(Counts.NONE)
                ? Baseline.of(entry, folder.newestFirst()).orElse(null)
                : null;
        if (baseline != null
                && (wasFailing
                        ? latest.isWorseThan(baseline.counts())
                        : latest.isClearlyWorseThan(baseline.counts()))) {
            markFailing(latest, baseline);
        } else if (wasFailing) {
            entry.set(EntryKey.OUTCOME, "served");
            List.of(EntryKey.PROBLEM, EntryKey.ADVICE, EntryKey.TRACE).forEach(key -> entry.set(key, null));
            Log.info(name + " has recovered: " + latest + " ended with a 5xx");
        } else if (turnedToErrors && !warned) {
            warned = true;
            Log.warn(name + " fails most of its requests: " + latest + " ended with a 5xx");
        }
        if (isFailing() != wasFailing || turnedToErrors) {
            folder.save(entry);
        }
        return isFailing() && !wasFailing;
    }

    void noteCounts() {
        entry.setCounts(window.total(), window.latest());
    }

    Traffic traffic() {
        Counts total = window.total();
        Counts minute = window.lastMinute(System.nanoTime());
        return new Traffic(
                total.requests(),
                total.errors(),
                minute.requests(),
                minute.errors(),
                window.latest().mostlyErrors(),
                isFailing() ? entry.text(EntryKey.PROBLEM) : null);
    }

    private boolean isFailing() {
        return entry.has(EntryKey.OUTCOME, "failing");
    }

    private void markFailing(Counts latest, Baseline baseline) {
        String evidence = latest + " ended with a 5xx, against " + baseline.counts() + " in #" + baseline.generation();
        Optional<AppError> worst = errors.mostFrequent((int) entry.number(EntryKey.GENERATION));
        String example = worst.map(
                        error -> "Most often " + error.method() + " " + error.path() + ": " + error.summary())
                .orElse("");
        if (!isFailing()) {
            Log.warn(name + " is failing: " + evidence, example);
        }
        entry.set(EntryKey.OUTCOME, "failing");
        entry.set(EntryKey.PROBLEM, evidence);
        entry.set(EntryKey.ADVICE, example);
        entry.set(EntryKey.TRACE, worst.map(AppError::trace).orElse(null));
    }
}
