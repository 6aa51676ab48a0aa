package dev.berth.core.verdict;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Faults;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The thread that gives the verdicts. It sleeps until the JVM collects a loader or a round is due. In a round, one
 * collection and then, if need be, one search for chains serve all the loaders that wait.
 */
final class VerdictLoop {
    private static final Duration LONGEST_YIELD = Duration.ofSeconds(5);
    private static final Duration LONGEST_RECHECK = Duration.ofMinutes(10);

    private final List<Watch> watched = new CopyOnWriteArrayList<>();
    private final Verdicts verdicts;
    private final LeakDetector detector;
    private final ReferenceQueue<ClassLoader> collected;
    private final Duration verdictTime;
    private @Nullable Thread thread;
    private boolean closed;

    /** A closed loader that has not been collected. Only the loop's thread changes this. */
    private static final class Watch {
        final TrackedLoader loader;
        long since;
        long nextRound = System.nanoTime();
        int rounds;

        /** What the latest search found. */
        Chain chain = Chain.NONE;

        Watch(TrackedLoader loader, long since) {
            this.loader = loader;
            this.since = since;
        }

        boolean isDue() {
            return System.nanoTime() - nextRound >= 0;
        }

        boolean isRetained() {
            return loader.verdict() == Verdict.RETAINED;
        }
    }

    VerdictLoop(Verdicts verdicts, LeakDetector detector, ReferenceQueue<ClassLoader> collected, Duration verdictTime) {
        this.verdicts = verdicts;
        this.detector = detector;
        this.collected = collected;
        this.verdictTime = verdictTime;
    }

    /** The thread starts with the first retirement, so that the launch pays nothing for it. */
    synchronized void watch(TrackedLoader loader, long since) {
        watched.add(new Watch(loader, since));
        if (thread == null && !closed) {
            thread = DaemonThreads.start("berth-verdicts", Faults.restarting(this::run));
        }
        // The thread waits on the queue, so an empty reference wakes it.
        new WeakReference<ClassLoader>(null, collected).enqueue();
    }

    synchronized void close() {
        closed = true;
        if (thread != null) {
            thread.interrupt();
        }
    }

    private void run() {
        GarbageCollection gc = new GarbageCollection();
        while (!Thread.currentThread().isInterrupted()) {
            try {
                noteCollected();
                List<Watch> due = watched.stream().filter(Watch::isDue).toList();
                if (due.isEmpty()) {
                    collected.remove(millisUntilNextRound());
                } else {
                    round(due, gc);
                }
            } catch (InterruptedException e) {
                return;
            }
        }
    }

    /** Zero, where nothing is watched, makes the wait endless. */
    private long millisUntilNextRound() {
        return watched.stream()
                .mapToLong(each -> Math.max(1, TimeUnit.NANOSECONDS.toMillis(each.nextRound - System.nanoTime())))
                .min()
                .orElse(0);
    }

    private void round(List<Watch> due, GarbageCollection gc) throws InterruptedException {
        yieldToStarts();
        // A loader whose chain was seen a moment ago would survive a collection anyway.
        List<Watch> collectable = watched.stream()
                .filter(each -> each.isDue() && (each.isRetained() || !each.chain.isFound()))
                .toList();
        gc.collect(() -> collectable.stream().allMatch(each -> each.loader.isCollected()));
        noteCollected();
        List<Watch> leaked = examine(due.stream()
                .filter(each -> !each.loader.isCollected() && !waitsForChildren(each))
                .toList());
        if (!leaked.isEmpty()) {
            // A full collection has the last word.
            boolean didCollect = gc.collectFully();
            noteCollected();
            for (Watch each : leaked) {
                if (!each.loader.isCollected() && (didCollect || each.chain.isFound())) {
                    each.rounds = 0;
                    verdicts.give(each.loader, Verdict.RETAINED, each.chain);
                }
            }
        }
        due.forEach(this::schedule);
    }

    /** Cures again, searches for chains, and returns the pending loaders that now count as leaked. */
    private List<Watch> examine(List<Watch> staying) throws InterruptedException {
        for (Watch each : staying) {
            detector.cure(each.loader, verdicts::runningLoaders);
        }
        // The search stops at its targets. A retained loader may hold a pending one, so it is no target beside one.
        List<Watch> pending =
                staying.stream().filter(each -> !each.isRetained()).toList();
        List<Watch> targets = pending.isEmpty() ? staying : pending;
        Map<TrackedLoader, Chain> chains =
                detector.findChains(targets.stream().map(each -> each.loader).toList(), verdicts::runningLoaders);
        List<Watch> leaked = new ArrayList<>();
        for (Watch each : targets) {
            Chain earlier = each.chain;
            each.chain = chains.getOrDefault(each.loader, earlier);
            if (each.isRetained() && each.chain.isFound()) {
                // What held it first may have let go, and left another holder.
                each.loader.setVerdict(Verdict.RETAINED, each.chain);
            } else if (!each.isRetained() && hasLeaked(each, earlier)) {
                leaked.add(each);
            }
        }
        return leaked;
    }

    /** A lasting chain counts once two searches have found it. Anything else gets until verdict-time to let go. */
    private boolean hasLeaked(Watch watch, Chain earlier) {
        Chain chain = watch.chain;
        if (chain.kind() == Chain.Kind.LASTING && chain.holder().equals(earlier.holder())) {
            return true;
        }
        Duration limit = chain.kind() == Chain.Kind.CUT ? verdictTime.plus(verdictTime.dividedBy(4)) : verdictTime;
        return watch.rounds > 0 && System.nanoTime() - watch.since > limit.toNanos();
    }

    /** The pauses double, so that a loader which stays for good costs next to nothing. */
    private void schedule(Watch watch) {
        Duration first = watch.isRetained() ? Duration.ofSeconds(2) : Duration.ofMillis(100);
        Duration longest = watch.isRetained() ? LONGEST_RECHECK : verdictTime.dividedBy(8);
        long pause = Math.max(1, Math.min(first.toNanos() << Math.min(watch.rounds++, 10), longest.toNanos()));
        // Rounded to a multiple of the pause, so that loaders with the same pause share their rounds.
        watch.nextRound = Math.floorDiv(System.nanoTime() + pause * 3 / 2, pause) * pause;
    }

    /** A shared loader cannot go before those below it, so its time begins when they have their verdicts. */
    private boolean waitsForChildren(Watch shared) {
        boolean waits = verdicts.with(Verdict.PENDING).stream().anyMatch(each -> shared.loader.equals(each.parent));
        if (waits) {
            shared.since = System.nanoTime();
        }
        return waits;
    }

    /** A generation that is loading classes needs the CPU more than a verdict does, unless Metaspace is short. */
    private void yieldToStarts() throws InterruptedException {
        long end = System.nanoTime() + LONGEST_YIELD.toNanos();
        long before;
        do {
            before = verdicts.classesOfNewLoaders();
            Thread.sleep(100);
        } while (verdicts.classesOfNewLoaders() - before > 20 && System.nanoTime() - end < 0 && !Metaspace.isTight());
    }

    private void noteCollected() {
        for (Watch each : List.copyOf(watched)) {
            if (each.loader.isCollected()) {
                verdicts.give(each.loader, Verdict.UNLOADED, Chain.NONE);
                watched.remove(each);
            }
        }
    }
}
