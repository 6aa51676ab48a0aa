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
    private static final int MAX_NAMES = 3;

    final LoaderScope scope;
    final CureEnvironment environment;
    final CureMemory memory;
    private final Visit visit;
    private final BiConsumer<String, String> report;
    private final IdentityHashMap<Object, Boolean> results = new IdentityHashMap<>();
    private final AtomicBoolean progressed = new AtomicBoolean();

    CureContext(Visit visit, BiConsumer<String, String> report) {
        this.scope = visit.scope;
        this.environment = visit.environment;
        this.memory = visit.memory;
        this.visit = visit;
        this.report = report;
    }

    /** The action completes "after ...". The advice is a sentence, or empty where the app did nothing wrong. */
    void report(String action, String advice) {
        report.accept(action, advice);
    }

    /** Reports as {@code removing JDBC driver a} or {@code removing 5 JDBC drivers (a, b, c, ...)}, if there are any. */
    void report(String verb, String noun, Collection<String> names, String suffix, String advice) {
        List<String> distinct = names.stream().distinct().toList();
        String shown = String.join(", ", distinct.subList(0, Math.min(MAX_NAMES, distinct.size())));
        if (names.size() == 1) {
            report(verb + " " + noun + " " + shown + suffix, advice);
        } else if (!names.isEmpty()) {
            String more = distinct.size() > MAX_NAMES ? ", ..." : "";
            report(verb + " " + Words.count(names.size(), noun) + " (" + shown + more + ")" + suffix, advice);
        }
    }

    /** The threads that are the generation's own, and so may be stopped. */
    List<ThreadSet> ownThreadSets() {
        return visit.ownThreadSets(this);
    }

    boolean isOwn(Thread thread) {
        return ownThreadSets().stream()
                .flatMap(set -> set.threads().stream())
                .anyMatch(own -> HeapWalk.same(own, thread));
    }

    /** Many trails may lead through one object, which is treated only for the first. */
    boolean once(Object object, BooleanSupplier action) {
        return results.computeIfAbsent(object, key -> action.getAsBoolean());
    }

    Duration time() {
        return environment.time();
    }

    /** Waits for the condition, but no longer than this, nor past the time that all cures have together. */
    boolean await(Duration timeout, BooleanSupplier condition) throws InterruptedException {
        long end = System.nanoTime() + timeout.toNanos();
        while (!condition.getAsBoolean()) {
            noteProgress();
            if (System.nanoTime() - end > 0 || System.nanoTime() - visit.deadline > 0) {
                return false;
            }
            Thread.sleep(5);
        }
        return true;
    }

    /** Tells the supervisor that this cure does not hang. */
    void noteProgress() {
        progressed.lazySet(true);
    }

    /** Since the last time that this was asked. */
    boolean pollProgress() {
        return progressed.getAndSet(false);
    }
}
