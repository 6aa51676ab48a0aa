package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LiveThreads;
import dev.berth.feature.leaks.heap.LoaderScope;
import dev.berth.feature.leaks.heap.NearbyObjects;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.logging.Logger;

/**
 * Decides which threads belong to a retired app. The context class loader proves nothing: a thread of lib/ or of the
 * JDK inherits it from whichever app's request happened to start it. "Foreign" code is that of neither this app nor the
 * JDK.
 */
final class ThreadOwnership {
    private static final int SEARCH_LIMIT = 50_000;

    private final CureContext context;
    private final LoaderScope scope;

    private enum Role {
        WORKS_FOR_APP,
        IDLE,
        SHARED
    }

    ThreadOwnership(CureContext context) {
        this.context = context;
        this.scope = context.scope;
    }

    List<ThreadSet> ownThreadSets() {
        List<ThreadSet> own = new ArrayList<>();
        List<ThreadSet> candidates = new ArrayList<>();
        for (ThreadSet set : ThreadSet.all()) {
            if (ThreadSet.isBerthThread(set.first()) || Cleaners.isCleaner(set.first())) {
                continue;
            }
            if (isMadeOfOwnCode(set)) {
                own.add(set);
            } else if (isCandidate(set)) {
                candidates.add(set);
            }
        }
        if (!candidates.isEmpty()) {
            own.addAll(ownAmong(candidates, own));
        }
        return own;
    }

    private boolean isMadeOfOwnCode(ThreadSet set) {
        if (set.executorOrThread() instanceof ThreadPoolExecutor pool) {
            return scope.owns(pool) || scope.owns(pool.getThreadFactory());
        }
        if (set.executorOrThread() instanceof ForkJoinPool pool) {
            return !HeapWalk.same(pool, ForkJoinPool.commonPool())
                    && (scope.owns(pool) || scope.owns(pool.getFactory()));
        }
        return scope.owns(set.executorOrThread()) || (set.isPlain() && scope.wraps(LiveThreads.task(set.first())));
    }

    /**
     * Whether the threads may be the app's, which only a heap walk can decide. The usual sign is the context class
     * loader, but a fork-join pool's threads do not inherit it.
     */
    private boolean isCandidate(ThreadSet set) {
        if (set.executorOrThread() instanceof ForkJoinPool pool) {
            return !HeapWalk.same(pool, ForkJoinPool.commonPool())
                    && (scope.owns(pool.getUncaughtExceptionHandler()) || runsOwnCode(set));
        }
        return set.threads().stream().anyMatch(thread -> scope.owns(thread.getContextClassLoader()))
                || (set.isPlain() && holdsOwnObjectThroughJdk(set.first()));
    }

    /**
     * An example is the selector thread of an HttpClient that has the app's authenticator. On Java 25 it does not
     * inherit the context class loader.
     */
    private boolean holdsOwnObjectThroughJdk(Thread thread) {
        return NearbyObjects.of(LiveThreads.taskAndFields(thread), 100, part -> Jdk.defines(part.getClass())).stream()
                .anyMatch(part -> scope.owns(part.getClass()));
    }

    /** Returns the candidates that nothing outside the app refers to, and that run its tasks or stand idle. */
    private List<ThreadSet> ownAmong(List<ThreadSet> candidates, List<ThreadSet> own) {
        List<Thread> excluded = new ArrayList<>(threads(candidates));
        excluded.addAll(threads(own));
        OutsideReferences outside = new OutsideReferences(context, excluded);
        List<ThreadSet> working = new ArrayList<>();
        List<ThreadSet> idle = new ArrayList<>();
        List<ThreadSet> shared = new ArrayList<>();
        for (ThreadSet set : candidates) {
            switch (roleOf(set, outside)) {
                case WORKS_FOR_APP -> working.add(set);
                case IDLE -> idle.add(set);
                case SHARED -> shared.add(set);
            }
        }
        // The shared threads keep running, so any other candidate that they refer to is shared as well.
        outside.addRoots(threads(shared));
        // A library's thread may keep an executor in a local variable, where no walk sees it. So if there is such a
        // thread, an idle executor is the app's only if it is reachable from the app's loader.
        if (!idle.isEmpty() && shared.stream().anyMatch(this::beginsInForeignCode)) {
            HeapWalk fromApp =
                    new HeapWalk(List.of(), part -> isPrivateToApp(part, outside)).from(List.of(scope.loader()));
            idle.removeIf(set -> !fromApp.reached(set.executorOrThread()));
        }
        working.addAll(idle);
        working.removeIf(set -> outside.mayHold(set.executorOrThread()));
        return working;
    }

    private Role roleOf(ThreadSet set, OutsideReferences outside) {
        if (outside.mayHold(set.executorOrThread())) {
            return Role.SHARED;
        }
        List<Object> held = heldObjects(set, outside);
        // What a search that was cut short has not seen may be anyone's.
        boolean foreign =
                held.size() == SEARCH_LIMIT || held.stream().anyMatch(this::isForeign) || beginsInForeignCode(set);
        boolean holdsAppObject = held.stream().anyMatch(part -> scope.owns(part.getClass()) && !outside.mayHold(part));
        if (set.isPlain()) {
            // A library's own loop may serve every app through static fields, whatever it holds at this moment.
            return holdsAppObject && !foreign ? Role.WORKS_FOR_APP : Role.SHARED;
        }
        if (holdsAppObject || (!foreign && runsOwnCode(set))) {
            return Role.WORKS_FOR_APP;
        }
        return foreign ? Role.SHARED : Role.IDLE;
    }

    private boolean isPrivateToApp(Object part, OutsideReferences outside) {
        context.noteProgress();
        return scope.owns(part) || !(outside.isSeenToHold(part) || part instanceof Thread);
    }

    /**
     * Returns what the executor or thread holds, such as its tasks, stopping at objects of the app's, shared ones and loggers.
     */
    private List<Object> heldObjects(ThreadSet set, OutsideReferences outside) {
        Object start = set.executorOrThread() instanceof Thread thread
                ? LiveThreads.taskAndFields(thread)
                : set.executorOrThread();
        return NearbyObjects.of(
                start,
                SEARCH_LIMIT,
                part -> !scope.owns(part) && !outside.isSeenToHold(part) && !(part instanceof Logger));
    }

    private boolean isForeign(Object part) {
        return !Jdk.defines(part.getClass())
                && !scope.owns(part)
                && !(part instanceof ClassLoader || part instanceof Logger);
    }

    private boolean beginsInForeignCode(ThreadSet set) {
        return set.threads().stream().anyMatch(this::isOutermostFrameForeign);
    }

    /** Frames in named modules are the JDK's, such as Thread.run, and are skipped. */
    private boolean isOutermostFrameForeign(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                .filter(frame -> frame.getModuleName() == null)
                .reduce((inner, outer) -> outer)
                .filter(frame -> !scope.isOwn(frame))
                .isPresent();
    }

    private boolean runsOwnCode(ThreadSet set) {
        return set.threads().stream().anyMatch(scope::runsOn);
    }

    private static List<Thread> threads(List<ThreadSet> sets) {
        return sets.stream().flatMap(set -> set.threads().stream()).toList();
    }
}
