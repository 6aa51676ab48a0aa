package dev.berth.core.watch;

import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.SettingsFile;
import dev.berth.core.watch.DeployEntry.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Polls one app's drop, and tells the listener when it has arrived, changed, stalled or gone. */
final class AppWatch {
    private final String app;
    private final WatchTimes times;
    private final Watcher.Listener listener;
    private final FileEvents.Subscription folders;
    private final Debouncer debouncer;
    private @Nullable DeployEntry reported;
    private @Nullable DeployEntry lastSeen;
    private boolean known;
    private boolean followLinks;
    private String lastLogged = "";
    private int entryCount;
    private long lastPoll;
    private long nextPoll;

    AppWatch(String app, WatchTimes times, FileEvents events, Watcher.Listener listener) {
        this.app = app;
        this.times = times;
        this.listener = listener;
        this.debouncer = new Debouncer(times);
        this.folders = events.new Subscription(name -> wake());
    }

    /** The entries that exist on disk, sorted so that the one that should serve comes first. */
    static List<DeployEntry> byPrecedence(List<DeployEntry> entries) throws IOException {
        List<DeployEntry> candidates = new ArrayList<>();
        for (DeployEntry entry : entries) {
            entry.onDisk().ifPresent(candidates::add);
        }
        candidates.sort((one, other) -> other.comparePrecedence(one) != 0
                ? other.comparePrecedence(one)
                : one.path().compareTo(other.path()));
        return candidates;
    }

    static boolean followsLinks(Home home, String app) {
        try {
            return FileNames.canEncode(app)
                    && Boolean.parseBoolean(
                            SettingsFile.read(home.appSettings(app)).get(WatchSettings.FOLLOW_LINKS.key()));
        } catch (Refusal reportedWhenTheAppStarts) {
            return false;
        }
    }

    void followLinks(boolean follow) {
        followLinks = follow;
    }

    /** Whether the listener has heard of this app, and not of its removal. */
    boolean isKnown() {
        return known;
    }

    int fileCount() {
        return debouncer.latest().entries().size();
    }

    long nextPoll() {
        return nextPoll;
    }

    /** Brings the next poll forward. A WAR is polled at once, and a directory no sooner than its poll interval. */
    void wake() {
        nextPoll = Math.min(
                nextPoll, lastPoll + (lastSeen == null || lastSeen.kind() != Kind.DIRECTORY ? 0 : pollInterval()));
    }

    /** Asks for a poll if the entry in deploy/ has changed, or if a directory has not been listed for a period. */
    void scan(List<DeployEntry> entries, long period) {
        boolean listingIsDue =
                lastSeen != null && lastSeen.kind() == Kind.DIRECTORY && WatchTimes.now() - lastPoll >= period;
        if (listingIsDue || debouncer.latest().isOutdated() || !entriesAreUnchanged(entries)) {
            wake();
        }
    }

    private boolean entriesAreUnchanged(List<DeployEntry> entries) {
        try {
            List<DeployEntry> candidates = entries.size() == 1 ? entries : byPrecedence(entries);
            if (candidates.isEmpty() || entries.size() != entryCount) {
                return false;
            }
            FileStamp stamp = FileStamp.of(candidates.get(0).path());
            return (stamp.isDirectory() ? stamp.identity() : stamp)
                    .equals(debouncer.latest().entries().get(""));
        } catch (IOException gone) {
            return false;
        }
    }

    /** Cancels the next poll. A file event or a scan schedules another. */
    void sleepUntilScan() {
        nextPoll = Long.MAX_VALUE;
    }

    void poll(List<DeployEntry> entries, boolean atStart) throws IOException {
        sleepUntilScan();
        entryCount = entries.size();
        List<DeployEntry> candidates = byPrecedence(entries);
        if (candidates.isEmpty()) {
            // A folder becomes a drop when a copy reaches its WEB-INF.
            entries.forEach(entry -> folders.add(entry.path()));
        }
        DeployEntry winner = list(candidates, entries, atStart);
        if (winner == null) {
            reportIfRemoved(entries);
        } else if (debouncer.isPending()) {
            reportIfComplete(winner, candidates);
        }
        if (debouncer.isPending()) {
            // Most changes are a single save, which one more poll after the quiet time confirms.
            nextPoll =
                    lastPoll + (debouncer.isAtFirstChange() ? Math.min(pollInterval(), times.quiet()) : pollInterval());
        } else if (winner != null && candidates.size() > 1 && !isTie(candidates)) {
            logOnce(winner.name() + " is the drop, so " + candidates.get(1).name() + " is ignored");
        }
    }

    /** Treats the drop as it is now as complete and already reported, as after the deploy command wrote it. */
    Optional<Drop> accept(List<DeployEntry> entries) throws IOException {
        List<DeployEntry> drops = byPrecedence(entries);
        drops.removeIf(entry -> entry.kind() == Kind.OTHER_ARCHIVE);
        reported = list(drops, List.of(), false);
        known = reported != null;
        debouncer.markReported();
        return Optional.ofNullable(reported).map(entry -> new Drop(entry, followLinks, debouncer.latest()));
    }

    private @Nullable DeployEntry list(List<DeployEntry> candidates, List<DeployEntry> entries, boolean atStart) {
        // A stray jar must not keep the app of the same name from being undeployed.
        DeployEntry winner =
                candidates.isEmpty() || (candidates.get(0).kind() == Kind.OTHER_ARCHIVE && reported != null)
                        ? null
                        : candidates.get(0);
        // A folder without WEB-INF may be a copy in progress. Listing it delays the undeploy while it grows.
        DeployEntry listed = winner == null && known && entries.size() == 1 ? entries.get(0) : winner;
        Listing listing = listed == null ? new Listing() : Listing.of(listed.path(), followLinks, folders::add);
        folders.cancelOthers();
        if (winner != null && isTie(candidates)) {
            listing.refuse(new Problem(
                    winner.name() + " and " + candidates.get(1).name() + " are the same version of one app.",
                    "Remove one of them."));
        }
        debouncer.update(listing, atStart ? listing.ageMillis() : 0);
        lastSeen = winner;
        lastPoll = WatchTimes.now();
        return winner;
    }

    private void reportIfComplete(DeployEntry winner, List<DeployEntry> candidates) {
        Optional<Problem> problem = findProblem(winner, candidates);
        // An older drop that only shows because the newer one is being replaced must not serve in between.
        boolean isOlderThanReported = reported != null && winner.comparePrecedence(reported) < 0;
        boolean complete = isOlderThanReported
                ? debouncer.isUnchangedFor(times.vanish())
                : winner.kind() == Kind.WAR || debouncer.isQuiet();
        if (problem.isEmpty() && complete) {
            // The listener comes first, so that a drop is reported again if it fails.
            listener.dropped(new Drop(winner, followLinks, debouncer.latest()));
            debouncer.markReported();
            reported = winner;
            known = true;
        } else if (problem.isPresent() && debouncer.isUnchangedFor(times.stall())) {
            stall(problem.get());
            debouncer.markReported();
        } else if (!known) {
            listener.arriving(app);
            known = true;
        }
    }

    void stall(Problem problem) {
        listener.stalled(app, problem);
        known = true;
    }

    boolean isPending() {
        return debouncer.isPending();
    }

    private Optional<Problem> findProblem(DeployEntry winner, List<DeployEntry> candidates) {
        if (winner.kind() == Kind.OTHER_ARCHIVE) {
            return Optional.of(new Problem(
                    winner.name() + " is not a WAR, and Berth deploys neither an executable jar nor an EAR.",
                    "Package the app as a WAR. A library belongs in lib/."));
        }
        if (isTie(candidates) || Listing.isLoop(winner.path())) {
            return debouncer.latest().problem();
        }
        if (winner.kind() == Kind.WAR && !ZipEnd.isWhole(winner.path())) {
            return Optional.of(new Problem(
                    winner.name() + " is not a whole WAR: it is cut short, or no ZIP archive at all.",
                    "Berth takes it the moment that it is whole. If no upload is running, copy it again."));
        }
        return Optional.empty();
    }

    private static boolean isTie(List<DeployEntry> candidates) {
        return candidates.size() > 1 && candidates.get(0).comparePrecedence(candidates.get(1)) == 0;
    }

    private void reportIfRemoved(List<DeployEntry> entries) {
        if (known && debouncer.isUnchangedFor(times.undeploy())) {
            listener.removed(app);
            known = false;
            reported = null;
        }
        if (!known) {
            debouncer.markReported();
            for (DeployEntry entry : entries) {
                if (isLongUnchangedFolder(entry.path())) {
                    logOnce(entry.name() + " is ignored, since it has neither WEB-INF/ nor an index page");
                }
            }
        }
    }

    private boolean isLongUnchangedFolder(Path path) {
        return Files.isDirectory(path)
                && System.currentTimeMillis() - path.toFile().lastModified() > times.stall();
    }

    void logOnce(String message) {
        if (!message.equals(lastLogged)) {
            lastLogged = message;
            Log.info(message);
        }
    }

    /** The time between polls of a change in progress. A poll costs about a millisecond for 100 files. */
    private long pollInterval() {
        return Math.max(10, times.quiet() / 10) + fileCount() / 25;
    }
}
