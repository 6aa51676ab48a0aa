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

/**
 * Decides which threads are a retired generation's own. The context loader proves nothing: a thread of lib/ or of the
 * JDK inherits it from whichever app's request happened to start it.
 */
final class ThreadOwnership {
    private static final int SEARCH_LIMIT = 5000;

    private final CureContext context;
    private final LoaderScope scope;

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

    /** A fork-join pool's threads do not inherit the context loader. */
    private boolean isCandidate(ThreadSet set) {
        if (set.executorOrThread() instanceof ForkJoinPool pool) {
            return !HeapWalk.same(pool, ForkJoinPool.commonPool())
                    && (scope.owns(pool.getUncaughtExceptionHandler()) || runsOwnCode(set));
        }
        return set.threads().stream().anyMatch(thread -> scope.owns(thread.getContextClassLoader()))
                || (set.isPlain() && holdsOwnObjectThroughJdk(set.first()));
    }

    /** Such as the selector of an HttpClient with the app's authenticator, which on Java 25 inherits nothing. */
    private boolean holdsOwnObjectThroughJdk(Thread thread) {
        return NearbyObjects.of(LiveThreads.taskAndFields(thread), 100, part -> Jdk.defines(part.getClass())).stream()
                .anyMatch(part -> scope.owns(part.getClass()));
    }

    /** Of the crews that no outsider holds, takes those that work for the generation, and then those that are idle. */
    private List<ThreadSet> ownAmong(List<ThreadSet> candidates, List<ThreadSet> own) {
        List<Thread> excluded = new ArrayList<>(threads(candidates));
        excluded.addAll(threads(own));
        OutsideReferences outside = new OutsideReferences(context, excluded);
        List<ThreadSet> working = new ArrayList<>();
        List<ThreadSet> idle = new ArrayList<>();
        List<ThreadSet> others = new ArrayList<>();
        for (ThreadSet set : candidates) {
            List<Object> heldObjects = heldObjects(set, outside);
            boolean foreign = hasForeignCode(set, heldObjects);
            // A library's own loop may serve everyone through static fields, whatever it holds just now.
            if (outside.mayHold(set.executorOrThread()) || (foreign && set.isPlain())) {
                others.add(set);
            } else if (heldObjects.stream().anyMatch(part -> scope.owns(part.getClass()) && !outside.mayHold(part))
                    || (!foreign && !set.isPlain() && runsOwnCode(set))) {
                working.add(set);
            } else {
                (foreign || set.isPlain() ? others : idle).add(set);
            }
        }
        outside.addRoots(threads(others));
        // A library's thread may keep an executor in a local variable, where no walk sees it.
        if (!idle.isEmpty() && others.stream().anyMatch(set -> hasForeignCode(set, List.of()))) {
            HeapWalk fromApp = new HeapWalk(List.of(), part -> isPrivateToApp(part, outside), Integer.MAX_VALUE)
                    .from(List.of(scope.loader()));
            idle.removeIf(set -> !fromApp.reached(set.executorOrThread()));
        }
        working.addAll(idle);
        working.removeIf(set -> outside.mayHold(set.executorOrThread()));
        return working;
    }

    private boolean isPrivateToApp(Object part, OutsideReferences outside) {
        context.noteProgress();
        return scope.owns(part) || !(outside.mayHold(part) || part instanceof Thread);
    }

    /** What the crew was given to work on, as far as no outsider shares it. */
    private List<Object> heldObjects(ThreadSet set, OutsideReferences outside) {
        Object start = set.executorOrThread() instanceof Thread thread
                ? LiveThreads.taskAndFields(thread)
                : set.executorOrThread();
        return NearbyObjects.of(start, SEARCH_LIMIT, part -> !scope.owns(part) && !outside.mayHold(part));
    }

    private boolean hasForeignCode(ThreadSet set, List<Object> heldObjects) {
        return heldObjects.stream().anyMatch(part -> isForeign(part) && !(part instanceof ClassLoader))
                || set.threads().stream().anyMatch(this::beginsInForeignCode);
    }

    private boolean isForeign(Object part) {
        return !Jdk.defines(part.getClass()) && !scope.owns(part);
    }

    private boolean beginsInForeignCode(Thread thread) {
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
