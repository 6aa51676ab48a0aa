package dev.berth.feature.leaks.cures;

import dev.berth.core.config.Words;
import dev.berth.core.verdict.AppliedCure;
import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.LoaderScope;
import dev.berth.feature.leaks.heap.NearbyObjects;
import java.io.PrintStream;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one cure works with during one pass over a retired loader: what the app owns, and ways to wait and report. */
final class CureContext {
    /** All waits of a pass together last at most this many times cure-time, so a verdict comes within half a minute. */
    private static final int TOTAL_WAIT_FACTOR = 4;

    private static final int MAX_NAMES = 3;
    private static final int NEAR_PARTS = 200;

    final String cureName;
    final LoaderScope scope;
    final CureEnvironment environment;
    final CureMemory memory;
    private final long deadline;
    private final AtomicReference<@Nullable List<ThreadSet>> ownThreadSets;
    private final IdentityHashMap<Object, Boolean> results = new IdentityHashMap<>();
    // True at first, so that no cure is charged with the time for which the one before it stalled.
    private final AtomicBoolean progressed = new AtomicBoolean(true);

    private @Nullable OutsideReferences outside;

    private CureContext(
            String cureName,
            LoaderScope scope,
            CureEnvironment environment,
            CureMemory memory,
            long deadline,
            AtomicReference<@Nullable List<ThreadSet>> ownThreadSets) {
        this.cureName = cureName;
        this.scope = scope;
        this.environment = environment;
        this.memory = memory;
        this.deadline = deadline;
        this.ownThreadSets = ownThreadSets;
    }

    /** Returns a context for each of the cures. They share one deadline and one list of the app's threads. */
    static List<CureContext> forPass(
            List<String> cureNames, LoaderScope scope, CureEnvironment environment, CureMemory memory) {
        long deadline = System.nanoTime() + environment.time().toNanos() * TOTAL_WAIT_FACTOR;
        AtomicReference<@Nullable List<ThreadSet>> ownThreadSets = new AtomicReference<>();
        return cureNames.stream()
                .map(name -> new CureContext(name, scope, environment, memory, deadline, ownThreadSets))
                .toList();
    }

    /** The action completes "after ...". The advice is a sentence, or empty where the app did nothing wrong. */
    void report(String action, String advice) {
        memory.add(new AppliedCure(cureName, action, advice));
    }

    /**
     * Reports {@code removing JDBC driver a} or {@code removing 5 JDBC drivers (a, b, c, ...)}, followed by the suffix.
     * With no names it reports nothing.
     */
    void report(String verb, String noun, Collection<String> names, String suffix, String advice) {
        if (!names.isEmpty()) {
            report(action(verb, noun, names) + suffix, advice);
        }
    }

    /** The same for threads, each of which is named only once it has ended. One that goes on was not cured. */
    void reportOnceEnded(List<Thread> threads, String verb, String suffix, String advice) {
        Map<WeakReference<Thread>, String> names = new LinkedHashMap<>();
        threads.forEach(thread -> names.put(new WeakReference<>(thread), DisplayNames.quoted(thread)));
        String cure = cureName;
        memory.applied.add(() -> {
            List<String> ended = names.entrySet().stream()
                    .filter(each -> Stream.ofNullable(each.getKey().get()).noneMatch(Thread::isAlive))
                    .map(Map.Entry::getValue)
                    .toList();
            return ended.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new AppliedCure(cure, action(verb, "thread", ended) + suffix, advice));
        });
    }

    private static String action(String verb, String noun, Collection<String> names) {
        List<String> distinct = names.stream().distinct().toList();
        String shown = String.join(", ", distinct.subList(0, Math.min(MAX_NAMES, distinct.size())));
        String more = distinct.size() > MAX_NAMES ? ", ..." : "";
        return names.size() == 1
                ? verb + " " + noun + " " + shown
                : verb + " " + Words.count(names.size(), noun) + " (" + shown + more + ")";
    }

    /** Cures run a second time only for such a loader. */
    boolean hasSurvivedACollection() {
        return memory.hasHadAPass;
    }

    /** The threads that the app owns, and that a cure may stop. Found once in a pass, as it may take a heap walk. */
    List<ThreadSet> ownThreadSets() {
        List<ThreadSet> sets = ownThreadSets.get();
        if (sets == null) {
            sets = new ThreadOwnership(this).ownThreadSets();
            ownThreadSets.set(sets);
        }
        return sets;
    }

    /** Whether closing or stopping the object may also close something that it was given, and that others use. */
    boolean mayCloseSharedPart(Object object) {
        List<Object> parts = NearbyObjects.of(object, NEAR_PARTS, scope::owns).stream()
                .filter(part -> !scope.owns(part) && !(part instanceof PrintStream))
                .filter(part -> part instanceof AutoCloseable || part instanceof ExecutorService)
                .toList();
        if (parts.isEmpty()) {
            return false;
        }
        List<Thread> own =
                ownThreadSets().stream().flatMap(set -> set.threads().stream()).toList();
        if (outside == null) {
            outside = new OutsideReferences(this, own);
        }
        return parts.stream().anyMatch(outside::mayHold);
    }

    boolean isOwn(Thread thread) {
        return ownThreadSets().stream()
                .flatMap(set -> set.threads().stream())
                .anyMatch(own -> HeapWalk.same(own, thread));
    }

    /** Runs the action only the first time for this object, since many paths may share it, and returns its result. */
    boolean once(Object object, BooleanSupplier action) {
        return results.computeIfAbsent(object, key -> action.getAsBoolean());
    }

    Duration time() {
        return environment.time();
    }

    /** Waits until the condition holds, and returns false if the timeout or the deadline of the pass comes first. */
    boolean await(Duration timeout, BooleanSupplier condition) throws InterruptedException {
        long end = System.nanoTime() + timeout.toNanos();
        while (!condition.getAsBoolean()) {
            noteProgress();
            if (System.nanoTime() - end > 0 || System.nanoTime() - deadline > 0) {
                return false;
            }
            Thread.sleep(5);
        }
        return true;
    }

    /** Tells the runner that this cure has not hung. */
    void noteProgress() {
        progressed.lazySet(true);
    }

    /** Whether the cure has noted progress since the last call. */
    boolean pollProgress() {
        return progressed.getAndSet(false);
    }
}
