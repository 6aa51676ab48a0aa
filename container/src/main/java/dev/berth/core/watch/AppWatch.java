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

/** Decides, from one look to the next, what has become of one app's drop. */
final class AppWatch {
    private final String app;
    private final WatchTimes times;
    private final Watcher.Listener listener;
    private final FileEvents.Interest folders;
    private final Debouncer settling;
    private @Nullable DeployEntry reported;
    private @Nullable DeployEntry seen;
    private boolean known;
    private boolean followLinks;
    private String lastRemark = "";
    private int entryCount;
    private long lookedAt;
    private long due;

    AppWatch(String app, WatchTimes times, FileEvents events, Watcher.Listener listener) {
        this.app = app;
        this.times = times;
        this.listener = listener;
        this.settling = new Debouncer(times);
        this.folders = events.new Interest(name -> wake());
    }

    /** The app's drops and mistakes, with the one that serves first. */
    static List<DeployEntry> ranked(List<DeployEntry> entries) throws IOException {
        List<DeployEntry> ranked = new ArrayList<>();
        for (DeployEntry entry : entries) {
            entry.onDisk().ifPresent(ranked::add);
        }
        ranked.sort((one, other) ->
                other.rank(one) != 0 ? other.rank(one) : one.path().compareTo(other.path()));
        return ranked;
    }

    static boolean followsLinks(Home home, String app) {
        try {
            return FileNames.canSpell(app)
                    && Boolean.parseBoolean(
                            SettingsFile.read(home.appSettings(app)).get(WatchSettings.FOLLOW_LINKS.key()));
        } catch (Refusal toldWhenTheAppStarts) {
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

    int size() {
        return settling.seen().entries().size();
    }

    long due() {
        return due;
    }

    /** Brings the next look forward: for a WAR to now, and for a directory as far as listing it can be afforded. */
    void wake() {
        due = Math.min(due, lookedAt + (seen == null || seen.kind() != Kind.DIRECTORY ? 0 : pace()));
    }

    /** The cheap part of a scan, which looks inside a directory only once in the period. */
    void scan(List<DeployEntry> entries, long period) {
        boolean insideIsDue = seen != null && seen.kind() == Kind.DIRECTORY && WatchTimes.now() - lookedAt >= period;
        if (insideIsDue || settling.seen().isOutdated() || !topIsUnchanged(entries)) {
            wake();
        }
    }

    private boolean topIsUnchanged(List<DeployEntry> entries) {
        try {
            List<DeployEntry> ranked = entries.size() == 1 ? entries : ranked(entries);
            if (ranked.isEmpty() || entries.size() != entryCount) {
                return false;
            }
            FileStamp stamp = FileStamp.of(ranked.get(0).path());
            return (stamp.isDirectory() ? stamp.identity() : stamp)
                    .equals(settling.seen().entries().get(""));
        } catch (IOException gone) {
            return false;
        }
    }

    /** Leaves things as they are until the next scan. */
    void rest() {
        due = Long.MAX_VALUE;
    }

    void look(List<DeployEntry> entries, boolean atStart) throws IOException {
        rest();
        entryCount = entries.size();
        List<DeployEntry> ranked = ranked(entries);
        if (ranked.isEmpty()) {
            // A folder becomes a drop when a copy reaches its WEB-INF.
            entries.forEach(entry -> folders.add(entry.path()));
        }
        DeployEntry best = see(ranked, entries, atStart);
        if (best == null) {
            absent(entries);
        } else if (settling.isPending()) {
            judge(best, ranked);
        }
        if (settling.isPending()) {
            due = lookedAt + pace();
        } else if (best != null && ranked.size() > 1 && !isTie(ranked)) {
            remark(best.name() + " is the drop, so " + ranked.get(1).name() + " is ignored");
        }
    }

    /** Takes what is there now as complete and reported. */
    Optional<Drop> accept(List<DeployEntry> entries) throws IOException {
        List<DeployEntry> drops = ranked(entries);
        drops.removeIf(entry -> entry.kind() == Kind.MISTAKE);
        reported = see(drops, List.of(), false);
        known = reported != null;
        settling.report();
        return Optional.ofNullable(reported).map(entry -> new Drop(entry, followLinks, settling.seen()));
    }

    private @Nullable DeployEntry see(List<DeployEntry> ranked, List<DeployEntry> entries, boolean atStart) {
        // A stray jar must not keep the app of the same name from being undeployed.
        DeployEntry best =
                ranked.isEmpty() || (ranked.get(0).kind() == Kind.MISTAKE && reported != null) ? null : ranked.get(0);
        // While a copy fills the app's folder, and has not reached WEB-INF yet, the drop has not stayed absent.
        DeployEntry listed = best == null && known && entries.size() == 1 ? entries.get(0) : best;
        Listing listing = listed == null ? new Listing() : Listing.of(listed.path(), followLinks, folders::add);
        folders.dropOthers();
        if (best != null && isTie(ranked)) {
            listing.refuse(new Problem(
                    best.name() + " and " + ranked.get(1).name() + " are the same version of one app.",
                    "Remove one of them."));
        }
        settling.see(listing, atStart ? listing.ageMillis() : 0);
        seen = best;
        lookedAt = WatchTimes.now();
        return best;
    }

    private void judge(DeployEntry best, List<DeployEntry> ranked) {
        Optional<Problem> obstacle = obstacle(best, ranked);
        // An older drop that only shows because the newer one is being replaced must not serve in between.
        boolean fellBack = reported != null && best.rank(reported) < 0;
        boolean complete = fellBack ? settling.hasStood(times.vanish()) : best.kind() == Kind.WAR || settling.isQuiet();
        if (obstacle.isEmpty() && complete) {
            settling.report();
            reported = best;
            known = true;
            listener.dropped(new Drop(best, followLinks, settling.seen()));
        } else if (obstacle.isPresent() && settling.hasStood(times.stall())) {
            settling.report();
            known = true;
            listener.stalled(app, obstacle.get());
        } else if (!known) {
            known = true;
            listener.arriving(app);
        }
    }

    private Optional<Problem> obstacle(DeployEntry best, List<DeployEntry> ranked) {
        if (best.kind() == Kind.MISTAKE) {
            return Optional.of(new Problem(
                    best.name() + " is not a WAR, and Berth deploys neither an executable jar nor an EAR.",
                    "Package the app as a WAR. A library belongs in lib/."));
        }
        if (isTie(ranked) || Listing.isLoop(best.path())) {
            return settling.seen().problem();
        }
        if (best.kind() == Kind.WAR && !ZipEnd.isWhole(best.path())) {
            return Optional.of(new Problem(
                    best.name() + " is not a whole WAR: it is cut short, or no ZIP archive at all.",
                    "Berth takes it the moment that it is whole. If no upload is running, copy it again."));
        }
        return Optional.empty();
    }

    private static boolean isTie(List<DeployEntry> ranked) {
        return ranked.size() > 1 && ranked.get(0).rank(ranked.get(1)) == 0;
    }

    private void absent(List<DeployEntry> entries) {
        if (known && settling.hasStood(times.undeploy())) {
            known = false;
            reported = null;
            listener.removed(app);
        }
        if (!known) {
            settling.report();
            for (DeployEntry entry : entries) {
                if (isSettledFolder(entry.path())) {
                    remark(entry.name() + " is ignored, since it has neither WEB-INF/ nor an index page");
                }
            }
        }
    }

    private boolean isSettledFolder(Path path) {
        return Files.isDirectory(path)
                && System.currentTimeMillis() - path.toFile().lastModified() > times.stall();
    }

    void remark(String remark) {
        if (!remark.equals(lastRemark)) {
            lastRemark = remark;
            Log.info(remark);
        }
    }

    /** The time between looks at a change in progress. A look costs about a millisecond for 100 files. */
    private long pace() {
        return Math.max(10, times.quiet() / 10) + size() / 25;
    }
}
