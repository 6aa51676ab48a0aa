package dev.berth.core.watch;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Faults;
import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Settings;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The one thread that watches {@code deploy/}, {@code lib/} and {@code conf/apps/}. It never writes to them. */
public final class Watcher implements AutoCloseable {
    // Scans are spread out as apps and files grow, which keeps an idle watcher well under 1% of a core.
    private static final long MILLIS_PER_APP = 20;
    private static final long MILLIS_PER_FILE = 4;
    private static final long LONGEST_SCAN = 10_000;
    private static final long LONGEST_PERIOD = 60_000;

    /** Is called with the watcher's lock held, so it must not block. */
    public interface Listener {
        /** An app that had no drop has one, which is not complete yet. */
        void arriving(String app);

        /** The drop has changed and is complete. Its content may still be the same as before. */
        void dropped(Drop drop);

        /** The drop has not been whole for a long time, or is ambiguous. */
        void stalled(String app, Problem problem);

        void removed(String app);

        void libChanged();

        /** The app need not exist. */
        void settingsChanged(String app);
    }

    private final Home home;
    private final WatchTimes times;
    private final Listener listener;
    private final FileEvents events;
    private final FileEvents.Subscription deploy;
    private final SharedWatch shared;
    private final Thread thread = DaemonThreads.named("berth-watcher").newThread(Faults.restarting(this::run));
    private final Map<String, AppWatch> apps = new HashMap<>();
    private final Set<String> paused = new HashSet<>();
    private final Set<String> woken = new HashSet<>();
    private final Set<String> misnamed = new HashSet<>();
    private Map<String, List<DeployEntry>> entries = Map.of();
    private volatile boolean readable = true;
    private boolean closed;
    private long nextScan;

    public Watcher(Home home, Settings settings, Listener listener) {
        this.home = home;
        this.times = WatchTimes.of(settings);
        this.listener = listener;
        this.events = new FileEvents(settings.get(WatchSettings.FILE_EVENTS));
        this.deploy = events.new Subscription(this::deployChanged);
        this.shared = new SharedWatch(home, times, events);
    }

    /**
     * Polls once on the caller's thread, and goes on watching.
     *
     * @param earlier the apps that had a drop when Berth last ran
     * @return the apps that have a drop; the listener has heard of each as dropped, arriving or stalled
     */
    public synchronized Set<String> start(List<String> earlier) {
        shared.start();
        scan();
        problem().ifPresent(problem -> earlier.forEach(app -> watchOf(app).stall(problem)));
        Set<String> found = new TreeSet<>();
        for (String app : new TreeSet<>(apps.keySet())) {
            if (poll(app, true)) {
                found.add(app);
            }
        }

        thread.start();
        return found;
    }

    /** What keeps it from seeing any drop, if anything does. */
    public Optional<Problem> problem() {
        return readable
                ? Optional.empty()
                : Optional.of(
                        new Problem(home.deploy() + " cannot be read.", "Put it back, or check its permissions."));
    }

    /** Reports nothing of this app's drop until {@link #resume}. */
    public synchronized void pause(String app) {
        paused.add(app);
    }

    /** Polls at once, and treats the drop, or its absence, as already reported. */
    public synchronized Optional<Drop> resume(String app) {
        paused.remove(app);
        try {
            return readDeploy() ? watchOf(app).accept(entriesOf(app)) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        thread.interrupt();
        events.close();
    }

    private void run() {
        try {
            wakeUnfinished();
            for (long wait = 0; wait >= 0; ) {
                wait = step(events.await(wait));
                // An upload sends an event for every block.
                Thread.sleep(2);
            }
        } catch (InterruptedException | ClosedWatchServiceException ended) {
            // Berth is stopping.
        }
    }

    /** A failure may have cut a poll short. */
    private synchronized void wakeUnfinished() {
        apps.values().stream().filter(AppWatch::isPending).forEach(AppWatch::wake);
    }

    /** Does the scan and the polls that are due, and returns the milliseconds until the next. */
    private synchronized long step(List<WatchKey> signalled) {
        if (closed) {
            return -1;
        }
        signalled.forEach(events::deliver);
        if (WatchTimes.now() >= nextScan) {
            scan();
        }
        if (WatchTimes.now() >= shared.nextPoll()) {
            shared.poll(listener::libChanged, this::settingsChanged);
        }
        woken.removeIf(app -> DeployEntry.nameProblem(app).isPresent());
        woken.forEach(app -> watchOf(app).wake());
        woken.clear();
        long now = WatchTimes.now();
        List<String> due = apps.keySet().stream()
                .filter(app -> watchOf(app).nextPoll() <= now)
                .toList();
        if (!due.isEmpty()) {
            readDeploy();
            due.forEach(app -> poll(app, false));
        }
        long next = Math.min(nextScan, shared.nextPoll());
        for (AppWatch watch : apps.values()) {
            next = Math.min(next, watch.nextPoll());
        }
        return Math.max(0, next - WatchTimes.now());
    }

    private void scan() {
        nextScan = WatchTimes.now() + Math.max(times.scan(), Math.min(LONGEST_SCAN, apps.size() * MILLIS_PER_APP));
        deploy.add(home.deploy());
        deploy.cancelOthers();
        shared.wake();
        if (!readDeploy()) {
            return;
        }
        misnamed.retainAll(entries.keySet());
        for (String app : entries.keySet()) {
            if (!apps.containsKey(app) && !misnamed.contains(app)) {
                DeployEntry.nameProblem(app).ifPresentOrElse(problem -> misnamed(app, problem), () -> watchOf(app));
            }
        }
        long files =
                apps.values().stream().mapToLong(watch -> watch.fileCount() - 1).sum();
        long period = Math.min(LONGEST_PERIOD, files * MILLIS_PER_FILE);
        apps.forEach((app, watch) -> watch.scan(entriesOf(app), period));
    }

    /** Returns whether the app has a drop. */
    private boolean poll(String app, boolean atStart) {
        AppWatch watch = watchOf(app);
        watch.sleepUntilScan();
        try {
            if (readable && !paused.contains(app)) {
                watch.poll(entriesOf(app), atStart);
            }
        } catch (IOException e) {
            watch.logOnce("The drop of " + app + " cannot be read, so nothing changes: " + e);
        }
        if (!watch.isKnown() && entriesOf(app).isEmpty()) {
            apps.remove(app);
        }
        return watch.isKnown();
    }

    private boolean readDeploy() {
        try {
            entries = DeployEntry.byApp(home.deploy());
            readable = true;
        } catch (IOException e) {
            if (readable) {
                Log.warn(home.deploy() + " cannot be read, so every app stays as it is: " + e);
            }
            readable = false;
        }
        return readable;
    }

    private void misnamed(String app, Problem problem) {
        misnamed.add(app);
        DeployEntry entry = entriesOf(app).get(0);
        if (entry.kind() == DeployEntry.Kind.WAR || Files.isDirectory(entry.path())) {
            Log.warn(entry.name() + " is ignored. " + problem.what(), problem.action());
        }
    }

    private void deployChanged(@Nullable Path name) {
        if (name == null) {
            nextScan = 0;
        } else {
            DeployEntry.of(name).ifPresent(entry -> woken.add(entry.app()));
        }
    }

    private void settingsChanged(String app) {
        if (apps.containsKey(app)) {
            watchOf(app).followLinks(AppWatch.followsLinks(home, app));
        }
        listener.settingsChanged(app);
    }

    private List<DeployEntry> entriesOf(String app) {
        return entries.getOrDefault(app, List.of());
    }

    private AppWatch watchOf(String app) {
        return apps.computeIfAbsent(app, name -> {
            AppWatch watch = new AppWatch(name, times, events, listener);
            watch.followLinks(AppWatch.followsLinks(home, name));
            return watch;
        });
    }
}
