package dev.berth.feature.releases;

import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.engine.StartFailure;
import dev.berth.core.extension.Journal;
import dev.berth.core.history.AppError;
import dev.berth.core.history.Attempt;
import dev.berth.core.history.Build;
import dev.berth.core.history.Cause;
import dev.berth.core.history.HistoryEntry;
import dev.berth.core.history.Traffic;
import dev.berth.core.snapshot.KeptReleases;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.verdict.Verdict;
import dev.berth.feature.releases.JournalEntry.EntryKey;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One app's journal: an entry for each attempt, which is filled in as its generation starts, serves and unloads. */
final class AppJournal implements Journal {
    private static final int MOST_ENTRIES = 100;

    final RecentErrors errors;
    private final String app;
    private final JournalFolder folder;
    private final KeptReleases kept;
    private int lastGeneration;
    private @Nullable Monitor serving;
    private Counts savedCounts = Counts.NONE;
    private Runnable failingListener = () -> {};

    AppJournal(String app, Path folder, KeptReleases kept) {
        this.app = app;
        this.folder = new JournalFolder(folder);
        this.kept = kept;
        this.errors = new RecentErrors(app);
    }

    @Override
    public synchronized int lastGeneration() {
        if (lastGeneration == 0) {
            // Each later file that cannot be read may have taken a number too.
            Optional<JournalEntry> last = folder.findLast(any -> true);
            long known =
                    last.map(entry -> entry.number(EntryKey.LAST_GENERATION)).orElse(0L);
            lastGeneration =
                    (int) known + folder.countAfter(last.map(entry -> entry.id).orElse(0L));
        }
        return lastGeneration;
    }

    @Override
    public void starting(int generation, Attempt attempt, Snapshot snapshot, @Nullable String order) {
        addVersion(attempt, snapshot, "starting", entry -> {
            lastGeneration = generation;
            entry.set(EntryKey.GENERATION, generation);
            entry.set(EntryKey.LAST_GENERATION, generation);
            entry.set(EntryKey.ORDER, order);
        });
    }

    @Override
    public void deferred(Attempt attempt, Snapshot snapshot) {
        addVersion(attempt, snapshot, "deferred", entry -> {});
    }

    /** For a generation that is starting. It counts as the one that serves once it is given to {@link #switchTo}. */
    synchronized Monitor newMonitor(int generation) {
        return new Monitor(app, entryOf(generation).orElseThrow(), folder, errors);
    }

    synchronized void switchTo(Monitor next) {
        judge();
        serving = next;
        JournalEntry entry = next.entry;
        Optional<JournalEntry> earlier = servedBefore(String.valueOf(entry.text(EntryKey.SNAPSHOT)));
        entry.set(
                EntryKey.RELEASE,
                earlier.isPresent() ? earlier.get().number(EntryKey.RELEASE) : entry.number(EntryKey.GENERATION));
        entry.set(EntryKey.OUTCOME, "served");
    }

    @Override
    public void serving(int generation, Duration took) {
        change(generation, entry -> entry.set(EntryKey.MILLIS, took.toMillis()));
    }

    @Override
    public void refused(int generation, Duration took, Refusal reason) {
        change(generation, entry -> {
            entry.set(EntryKey.OUTCOME, "refused");
            entry.set(EntryKey.MILLIS, took.toMillis());
            setProblem(entry, reason.problem());
            entry.set(EntryKey.TRACE, reason instanceof StartFailure failure ? Traces.bounded(failure.trace()) : null);
        });
    }

    @Override
    public synchronized void refused(Attempt attempt, Problem problem) {
        JournalEntry entry = add(attempt, "refused");
        setProblem(entry, problem);
        folder.save(entry);
    }

    @Override
    public void cancelled(int generation) {
        change(generation, entry -> entry.set(EntryKey.OUTCOME, "cancelled"));
    }

    /** Its generation has stopped, so its counts are final. */
    synchronized void stopped(Monitor monitor) {
        if (monitor.equals(serving)) {
            judge();
            serving = null;
        }
        if (monitor.entry.hasServed()) {
            monitor.noteCounts();
        }
        monitor.entry.set(EntryKey.VERDICT, Verdict.PENDING);
        folder.save(monitor.entry);
    }

    @Override
    public void verdict(int generation, Verdict verdict) {
        change(generation, entry -> entry.set(EntryKey.VERDICT, verdict));
    }

    @Override
    public synchronized void pagesEdited() {
        if (serving != null) {
            serving.entry.set(EntryKey.EDITS, serving.entry.number(EntryKey.EDITS) + 1);
            folder.save(serving.entry);
        }
    }

    @Override
    public synchronized void ended(Cause cause) {
        judge();
        serving = null;
        folder.save(add(Attempt.of(cause), cause == Cause.STOP ? "stopped" : "undeployed"));
    }

    @Override
    public synchronized void onFailing(Runnable listener) {
        failingListener = listener;
    }

    @Override
    public synchronized Optional<HistoryEntry> current() {
        return Optional.ofNullable(serving).map(now -> now.entry.view(true, Set.of()));
    }

    @Override
    public synchronized Optional<Traffic> traffic() {
        judge();
        return Optional.ofNullable(serving).map(Monitor::traffic);
    }

    @Override
    public synchronized List<HistoryEntry> entries() {
        judge();
        JournalEntry current = serving == null ? null : serving.entry;
        return folder.newestFirst().stream()
                .map(each -> each.view(each.equals(current), kept.ids()))
                .toList();
    }

    @Override
    public List<AppError> errors() {
        return errors.list();
    }

    synchronized void judge() {
        if (serving != null && serving.judge()) {
            failingListener.run();
        }
    }

    /** So that a kill leaves the next generation something to be compared with. */
    synchronized void saveCounts() {
        if (serving != null && !serving.entry.total().equals(savedCounts)) {
            savedCounts = serving.entry.total();
            folder.save(serving.entry);
        }
    }

    /** Trims the journal if it has changed, and returns the files that are to be synced. */
    synchronized List<Path> tidy() {
        List<Path> changed = folder.takeUnsynced();
        if (!changed.isEmpty()) {
            folder.trim(MOST_ENTRIES, this::isNeeded);
        }
        return changed;
    }

    /** The entry that gives a kept release its number stays for as long as the release does. */
    private boolean isNeeded(JournalEntry entry) {
        boolean isFirstOfRelease =
                entry.hasServed() && entry.number(EntryKey.RELEASE) == entry.number(EntryKey.GENERATION);
        return (serving != null && entry.equals(serving.entry)) || (isFirstOfRelease && entry.isKeptIn(kept.ids()));
    }

    private void addVersion(Attempt attempt, Snapshot snapshot, String outcome, Consumer<JournalEntry> details) {
        String release = kept.releaseOf(snapshot);
        Build build = Builds.of(snapshot, Objects.requireNonNullElse(attempt.file(), app));
        synchronized (this) {
            // What is only started again still comes from the file that was deployed, whatever deploy/ calls it.
            Optional<JournalEntry> origin = attempt.cause() == Cause.DROP || attempt.cause() == Cause.DEPLOY
                    ? Optional.empty()
                    : folder.findLast(each -> each.has(EntryKey.SNAPSHOT, release));
            JournalEntry entry = add(attempt, outcome);
            entry.set(EntryKey.SNAPSHOT, release);
            entry.set(EntryKey.VERSION, build.version());
            entry.set(EntryKey.COMMIT, build.commit());
            origin.ifPresent(found -> List.of(EntryKey.FILE, EntryKey.SHA256, EntryKey.VERSION)
                    .forEach(key -> entry.set(key, found.text(key))));
            details.accept(entry);
            folder.save(entry);
        }
    }

    private JournalEntry add(Attempt attempt, String outcome) {
        int last = lastGeneration();
        JournalEntry entry = folder.add();
        entry.set(EntryKey.TIME, System.currentTimeMillis());
        entry.set(EntryKey.LAST_GENERATION, last);
        entry.set(EntryKey.CAUSE, attempt.cause());
        entry.set(EntryKey.OUTCOME, outcome);
        entry.set(EntryKey.FILE, attempt.file());
        entry.set(EntryKey.SHA256, attempt.sha256());
        return entry;
    }

    private synchronized void change(int generation, Consumer<JournalEntry> change) {
        entryOf(generation).ifPresent(entry -> {
            change.accept(entry);
            folder.save(entry);
        });
    }

    private Optional<JournalEntry> entryOf(int generation) {
        return folder.findLast(each -> each.number(EntryKey.GENERATION) == generation);
    }

    private Optional<JournalEntry> servedBefore(String release) {
        return folder.findLast(each -> each.hasServed() && each.has(EntryKey.SNAPSHOT, release));
    }

    private static void setProblem(JournalEntry entry, Problem problem) {
        entry.set(EntryKey.PROBLEM, Traces.bounded(problem.what()));
        entry.set(EntryKey.ADVICE, problem.action());
    }
}
