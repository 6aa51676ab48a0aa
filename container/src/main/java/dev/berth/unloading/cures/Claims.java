package dev.berth.unloading.cures;

import dev.berth.unloading.heap.Jdk;
import dev.berth.unloading.heap.Nearby;
import dev.berth.unloading.heap.Owner;
import dev.berth.unloading.heap.Threads;
import dev.berth.unloading.heap.Walk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Decides which threads are a retired generation's own. The context loader proves nothing: a thread of lib/ or of the
 * JDK inherits it from whichever app's request happened to start it.
 */
final class Claims {
    private static final int NEARBY = 5000;

    private final Patient patient;
    private final Owner owner;

    Claims(Patient patient) {
        this.patient = patient;
        this.owner = patient.owner;
    }

    List<Crew> ownCrews() {
        List<Crew> own = new ArrayList<>();
        List<Crew> inDoubt = new ArrayList<>();
        for (Crew crew : Crew.all()) {
            if (Crew.isBerths(crew.first()) || Cleaners.isCleaner(crew.first())) {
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

    private boolean isMadeOfOwnCode(Crew crew) {
        if (crew.engine() instanceof ThreadPoolExecutor pool) {
            return owner.owns(pool) || owner.owns(pool.getThreadFactory());
        }
        if (crew.engine() instanceof ForkJoinPool pool) {
            return !Walk.same(pool, ForkJoinPool.commonPool()) && (owner.owns(pool) || owner.owns(pool.getFactory()));
        }
        return owner.owns(crew.engine()) || (crew.isPlain() && owner.wraps(Threads.task(crew.first())));
    }

    /** A fork-join pool's threads do not inherit the context loader. */
    private boolean isSuspect(Crew crew) {
        if (crew.engine() instanceof ForkJoinPool pool) {
            return !Walk.same(pool, ForkJoinPool.commonPool())
                    && (owner.owns(pool.getUncaughtExceptionHandler()) || runsOwnCode(crew));
        }
        return crew.threads().stream().anyMatch(thread -> owner.owns(thread.getContextClassLoader()))
                || (crew.isPlain() && isJdkAroundOwn(crew.first()));
    }

    /** Such as the selector of an HttpClient with the app's authenticator, which on Java 25 inherits nothing. */
    private boolean isJdkAroundOwn(Thread thread) {
        return Nearby.of(Threads.makings(thread), 100, part -> Jdk.defines(part.getClass())).stream()
                .anyMatch(part -> owner.owns(part.getClass()));
    }

    /** Of the crews that no outsider holds, takes those that work for the generation, and then those that are idle. */
    private List<Crew> settle(List<Crew> inDoubt, List<Crew> own) {
        List<Thread> excluded = new ArrayList<>(threads(inDoubt));
        excluded.addAll(threads(own));
        Outsiders outsiders = new Outsiders(patient, excluded);
        List<Crew> working = new ArrayList<>();
        List<Crew> idle = new ArrayList<>();
        List<Crew> others = new ArrayList<>();
        for (Crew crew : inDoubt) {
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
            Walk fromApp = new Walk(List.of(), part -> isInside(part, outsiders), Integer.MAX_VALUE)
                    .from(List.of(owner.loader()));
            idle.removeIf(crew -> !fromApp.reached(crew.engine()));
        }
        working.addAll(idle);
        working.removeIf(crew -> outsiders.hold(crew.engine()));
        return working;
    }

    private boolean isInside(Object part, Outsiders outsiders) {
        patient.stillWorking();
        return owner.owns(part) || !(outsiders.hold(part) || part instanceof Thread);
    }

    /** What the crew was given to work on, as far as no outsider shares it. */
    private List<Object> parts(Crew crew, Outsiders outsiders) {
        Object given = crew.engine() instanceof Thread thread ? Threads.makings(thread) : crew.engine();
        return Nearby.of(given, NEARBY, part -> !owner.owns(part) && !outsiders.hold(part));
    }

    private boolean hasForeignCode(Crew crew, List<Object> parts) {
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

    private boolean runsOwnCode(Crew crew) {
        return crew.threads().stream().anyMatch(owner::runsOn);
    }

    private static List<Thread> threads(List<Crew> crews) {
        return crews.stream().flatMap(crew -> crew.threads().stream()).toList();
    }
}
