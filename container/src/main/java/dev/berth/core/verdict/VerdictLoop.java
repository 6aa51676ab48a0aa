package dev.berth.core.verdict;

import dev.berth.core.config.Log;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.LiveThreads;
import dev.berth.feature.leaks.heap.LoaderScope;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Gives the verdicts, in rounds. One collection, and then if need be one walk, serve all loaders that wait. */
final class VerdictLoop implements Runnable {
    private static final Duration LONGEST_COURTESY = Duration.ofSeconds(5);
    private static final Duration LONGEST_RECHECK = Duration.ofMinutes(10);

    private final Ledger ledger;
    private final Duration patience;

    VerdictLoop(Ledger ledger, Duration patience) {
        this.ledger = ledger;
        this.patience = patience;
    }

    @Override
    public void run() {
        GarbageCollection collector = new GarbageCollection();
        while (!Thread.currentThread().isInterrupted()) {
            try {
                noteGone();
                List<Retiree> due = open().filter(Retiree::isDue).toList();
                if (due.isEmpty()) {
                    LockSupport.parkNanos(ledger.with(Verdict.PENDING).isEmpty() ? 1_000_000_000 : 50_000_000);
                } else {
                    round(due, collector);
                }
            } catch (InterruptedException e) {
                return;
            } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
                Log.warn("a round of verdicts failed, and will be tried again: " + e);
                LockSupport.parkNanos(patience.toNanos());
            }
        }
    }

    private void round(List<Retiree> due, GarbageCollection collector) throws InterruptedException {
        yieldToStarts();
        // What a walk has just seen held needs no collection to show it.
        List<Retiree> hopeful = open().filter(Retiree::isDue)
                .filter(each -> each.verdict() == Verdict.RETAINED || !each.evidence.isFound())
                .toList();
        collector.collect(() -> hopeful.stream().allMatch(Retiree::isGone));
        noteGone();
        List<Retiree> staying = due.stream()
                .filter(each -> !each.isGone() && !waitsForChildren(each))
                .toList();
        List<Retiree> proven = examine(staying);
        if (!proven.isEmpty()) {
            boolean collected = collector.collectFully();
            noteGone();
            proven.stream()
                    .filter(each -> !each.isGone() && (collected || each.evidence.isFound()))
                    .forEach(this::retain);
        }
        due.forEach(this::schedule);
    }

    /** Cures again, walks, and returns the loaders that only a full collection could still free. */
    private List<Retiree> examine(List<Retiree> staying) throws InterruptedException {
        // A walk stops at its targets. It passes through retained loaders while others wait, since one may hold
        // another.
        boolean recheck = staying.stream().allMatch(each -> each.verdict() == Verdict.RETAINED);
        Map<Retiree, LoaderScope> targets = new LinkedHashMap<>();
        for (Retiree each : staying) {
            LoaderScope owner = each.owner().orElse(null);
            if (owner != null) {
                each.treatment().apply(owner);
                if (recheck || each.verdict() == Verdict.PENDING) {
                    targets.put(each, owner);
                }
            }
        }
        List<Retiree> proven = new ArrayList<>();
        if (!targets.isEmpty()) {
            List<Object> roots = new ArrayList<>(HeapWalk.classesOf(ledger.running()));
            roots.addAll(LiveThreads.all());
            HeapWalk walk = new HeapWalk(targets.values(), any -> true, Integer.MAX_VALUE)
                    .from(roots)
                    .softly();
            for (Map.Entry<Retiree, LoaderScope> entry : targets.entrySet()) {
                if (weigh(entry.getKey(), entry.getValue(), walk)) {
                    proven.add(entry.getKey());
                }
            }
        }
        return proven;
    }

    /** A firm chain counts once it is seen twice. Any other may be a timeout that has yet to pass, and is given time. */
    private boolean weigh(Retiree retiree, LoaderScope owner, HeapWalk walk) throws InterruptedException {
        List<ReferencePath> uncut = retiree.treatment().cut(owner, walk);
        Chain earlier = retiree.evidence;
        retiree.evidence = Chain.of(owner, uncut, walk);
        if (retiree.verdict() == Verdict.RETAINED) {
            retiree.updateChain();
            return false;
        }
        boolean confirmed = retiree.evidence.firm() && retiree.evidence.holder().equals(earlier.holder());
        // Each cut may uncover another trail, so cures that are getting somewhere have a little longer.
        boolean progress = !retiree.evidence.isFound() && !walk.trails(owner).isEmpty();
        Duration limit = progress ? patience.plus(patience.dividedBy(4)) : patience;
        return confirmed || (retiree.rounds > 0 && retiree.age().compareTo(limit) > 0);
    }

    private void retain(Retiree retiree) {
        retiree.retain(ledger.with(Verdict.RETAINED));
        retiree.rounds = 0;
        Metaspace.warnIfShort(
                ledger.with(Verdict.RETAINED).stream().map(Retiree::report).toList());
    }

    /** The pauses double, so that a loader which stays for good costs next to nothing. */
    private void schedule(Retiree retiree) {
        boolean retained = retiree.verdict() == Verdict.RETAINED;
        Duration longest = retained ? LONGEST_RECHECK : patience.dividedBy(8);
        long pause = (retained ? 2_000_000_000L : 100_000_000L) << Math.min(retiree.rounds++, 10);
        pause = Math.max(1, Math.min(pause, longest.toNanos()));
        // On a grid, so that loaders with the same pause share their rounds.
        retiree.nextRound = Math.floorDiv(System.nanoTime() + pause * 3 / 2, pause) * pause;
    }

    private boolean waitsForChildren(Retiree shared) {
        boolean waits = ledger.with(Verdict.PENDING).stream().anyMatch(shared::isAbove);
        if (waits) {
            shared.curing();
        }
        return waits;
    }

    /** A generation that is loading classes needs the CPU more, unless it is about to need the room. */
    private void yieldToStarts() throws InterruptedException {
        long end = System.nanoTime() + LONGEST_COURTESY.toNanos();
        long before;
        do {
            before = ledger.youngClasses();
            Thread.sleep(100);
        } while (ledger.youngClasses() - before > 20 && System.nanoTime() - end < 0 && !Metaspace.isTight());
    }

    private void noteGone() {
        open().forEach(Retiree::noteIfGone);
    }

    private Stream<Retiree> open() {
        return Stream.concat(ledger.with(Verdict.PENDING).stream(), ledger.with(Verdict.RETAINED).stream());
    }
}
