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
    private static final int NEARBY = 5000;

    private final CureContext patient;
    private final LoaderScope owner;

    ThreadOwnership(CureContext patient) {
        this.patient = patient;
        this.owner = patient.owner;
    }

    List<ThreadSet> ownCrews() {
        List<ThreadSet> own = new ArrayList<>();
        List<ThreadSet> inDoubt = new ArrayList<>();
        for (ThreadSet crew : ThreadSet.all()) {
            if (ThreadSet.isBerths(crew.first()) || Cleaners.isCleaner(crew.first())) {
                continue;
            }
            if (isMadeOfOwnCode(crew)) {
                own.add(crew);
            } else if (isSuspect(crew)) {
                inDoubt.add(crew);
            }
        }
        if (!inDoubt.isEmpty()) {
            own.addAll(settle(inDoubt, own));
        }
        return own;
    }

    private boolean isMadeOfOwnCode(ThreadSet crew) {
        if (crew.engine() instanceof ThreadPoolExecutor pool) {
            return owner.owns(pool) || owner.owns(pool.getThreadFactory());
        }
        if (crew.engine() instanceof ForkJoinPool pool) {
            return !HeapWalk.same(pool, ForkJoinPool.commonPool())
                    && (owner.owns(pool) || owner.owns(pool.getFactory()));
        }
        return owner.owns(crew.engine()) || (crew.isPlain() && owner.wraps(LiveThreads.task(crew.first())));
    }

    /** A fork-join pool's threads do not inherit the context loader. */
    private boolean isSuspect(ThreadSet crew) {
        if (crew.engine() instanceof ForkJoinPool pool) {
            return !HeapWalk.same(pool, ForkJoinPool.commonPool())
                    && (owner.owns(pool.getUncaughtExceptionHandler()) || runsOwnCode(crew));
        }
        return crew.threads().stream().anyMatch(thread -> owner.owns(thread.getContextClassLoader()))
                || (crew.isPlain() && isJdkAroundOwn(crew.first()));
    }

    /** Such as the selector of an HttpClient with the app's authenticator, which on Java 25 inherits nothing. */
    private boolean isJdkAroundOwn(Thread thread) {
        return NearbyObjects.of(LiveThreads.makings(thread), 100, part -> Jdk.defines(part.getClass())).stream()
                .anyMatch(part -> owner.owns(part.getClass()));
    }

    /** Of the crews that no outsider holds, takes those that work for the generation, and then those that are idle. */
    private List<ThreadSet> settle(List<ThreadSet> inDoubt, List<ThreadSet> own) {
        List<Thread> excluded = new ArrayList<>(threads(inDoubt));
        excluded.addAll(threads(own));
        OutsideReferences outsiders = new OutsideReferences(patient, excluded);
        List<ThreadSet> working = new ArrayList<>();
        List<ThreadSet> idle = new ArrayList<>();
        List<ThreadSet> others = new ArrayList<>();
        for (ThreadSet crew : inDoubt) {
            List<Object> parts = parts(crew, outsiders);
            boolean foreign = hasForeignCode(crew, parts);
            // A library's own loop may serve everyone through static fields, whatever it holds just now.
            if (outsiders.hold(crew.engine()) || (foreign && crew.isPlain())) {
                others.add(crew);
            } else if (parts.stream().anyMatch(part -> owner.owns(part.getClass()) && !outsiders.hold(part))
                    || (!foreign && !crew.isPlain() && runsOwnCode(crew))) {
                working.add(crew);
            } else {
                (foreign || crew.isPlain() ? others : idle).add(crew);
            }
        }
        outsiders.add(threads(others));
        // A library's thread may keep an executor in a local variable, where no walk sees it.
        if (!idle.isEmpty() && others.stream().anyMatch(crew -> hasForeignCode(crew, List.of()))) {
            HeapWalk fromApp = new HeapWalk(List.of(), part -> isInside(part, outsiders), Integer.MAX_VALUE)
                    .from(List.of(owner.loader()));
            idle.removeIf(crew -> !fromApp.reached(crew.engine()));
        }
        working.addAll(idle);
        working.removeIf(crew -> outsiders.hold(crew.engine()));
        return working;
    }

    private boolean isInside(Object part, OutsideReferences outsiders) {
        patient.stillWorking();
        return owner.owns(part) || !(outsiders.hold(part) || part instanceof Thread);
    }

    /** What the crew was given to work on, as far as no outsider shares it. */
    private List<Object> parts(ThreadSet crew, OutsideReferences outsiders) {
        Object given = crew.engine() instanceof Thread thread ? LiveThreads.makings(thread) : crew.engine();
        return NearbyObjects.of(given, NEARBY, part -> !owner.owns(part) && !outsiders.hold(part));
    }

    private boolean hasForeignCode(ThreadSet crew, List<Object> parts) {
        return parts.stream().anyMatch(part -> isForeign(part) && !(part instanceof ClassLoader))
                || crew.threads().stream().anyMatch(this::beginsInForeignCode);
    }

    private boolean isForeign(Object part) {
        return !Jdk.defines(part.getClass()) && !owner.owns(part);
    }

    private boolean beginsInForeignCode(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                .filter(frame -> frame.getModuleName() == null)
                .reduce((inner, outer) -> outer)
                .filter(frame -> !owner.isOwn(frame))
                .isPresent();
    }

    private boolean runsOwnCode(ThreadSet crew) {
        return crew.threads().stream().anyMatch(owner::runsOn);
    }

    private static List<Thread> threads(List<ThreadSet> crews) {
        return crews.stream().flatMap(crew -> crew.threads().stream()).toList();
    }
}
