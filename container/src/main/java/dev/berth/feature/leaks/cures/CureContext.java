package dev.berth.feature.leaks.cures;

import dev.berth.core.config.Words;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.LoaderScope;
import java.time.Duration;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/** A retired loader as one cure sees it. */
final class CureContext {
    private static final int NAMED = 3;

    final LoaderScope owner;
    final CureEnvironment surroundings;
    final CureMemory memory;
    private final Visit visit;
    private final BiConsumer<String, String> report;
    private final IdentityHashMap<Object, Boolean> treated = new IdentityHashMap<>();
    private final AtomicBoolean worked = new AtomicBoolean();

    CureContext(Visit visit, BiConsumer<String, String> report) {
        this.owner = visit.owner;
        this.surroundings = visit.surroundings;
        this.memory = visit.memory;
        this.visit = visit;
        this.report = report;
    }

    /** The action completes "after ...". The advice is a sentence, or empty where the app did nothing wrong. */
    void report(String action, String advice) {
        report.accept(action, advice);
    }

    /** Reports as {@code removing JDBC driver a} or {@code removing 5 JDBC drivers (a, b, c, ...)}, if there are any. */
    void report(String verb, String noun, Collection<String> names, String rest, String advice) {
        List<String> distinct = names.stream().distinct().toList();
        String some = String.join(", ", distinct.subList(0, Math.min(NAMED, distinct.size())));
        if (names.size() == 1) {
            report(verb + " " + noun + " " + some + rest, advice);
        } else if (!names.isEmpty()) {
            String more = distinct.size() > NAMED ? ", ..." : "";
            report(verb + " " + Words.count(names.size(), noun) + " (" + some + more + ")" + rest, advice);
        }
    }

    /** The threads that are the generation's own, and so may be stopped. */
    List<ThreadSet> ownCrews() {
        return visit.ownCrews(this);
    }

    boolean isOwn(Thread thread) {
        return ownCrews().stream().flatMap(crew -> crew.threads().stream()).anyMatch(own -> HeapWalk.same(own, thread));
    }

    /** Many trails may lead through one object, which is treated only for the first. */
    boolean once(Object object, BooleanSupplier treatment) {
        return treated.computeIfAbsent(object, key -> treatment.getAsBoolean());
    }

    Duration time() {
        return surroundings.time();
    }

    /** Waits for the condition, but no longer than this, nor past the time that all cures have together. */
    boolean await(Duration most, BooleanSupplier condition) throws InterruptedException {
        long end = System.nanoTime() + most.toNanos();
        while (!condition.getAsBoolean()) {
            stillWorking();
            if (System.nanoTime() - end > 0 || System.nanoTime() - visit.deadline > 0) {
                return false;
            }
            Thread.sleep(5);
        }
        return true;
    }

    /** Tells the supervisor that this cure does not hang. */
    void stillWorking() {
        worked.lazySet(true);
    }

    /** Since the last time that this was asked. */
    boolean hasWorked() {
        return worked.getAndSet(false);
    }
}
