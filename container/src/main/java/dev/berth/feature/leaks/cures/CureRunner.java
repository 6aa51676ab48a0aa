package dev.berth.feature.leaks.cures;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Log;
import dev.berth.core.config.Words;
import dev.berth.core.verdict.AppliedCure;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.LoaderScope;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;

/** Runs the cures for one retired loader, and remembers what they did. It does not hold the loader. */
public final class CureRunner {
    private final String name;
    private final Map<String, Cure> cures;
    private final CureEnvironment surroundings;
    private final Set<AppliedCure> done = new CopyOnWriteArraySet<>();
    private final Set<String> givenUp = ConcurrentHashMap.newKeySet();
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    private final CureMemory memory = new CureMemory();

    private interface Step {
        void run(Cure cure, CureContext patient) throws Exception;
    }

    public CureRunner(String name, CureEnvironment surroundings) {
        this.name = name;
        this.cures = Cures.of(surroundings.cures());
        this.surroundings = surroundings;
    }

    public List<AppliedCure> done() {
        return List.copyOf(done);
    }

    /** Lets each cure look in the places that it knows. */
    public void apply(LoaderScope owner) throws InterruptedException {
        try {
            each(owner, Cure::apply);
        } finally {
            // Even with the cure off, Berth's own notes must not be what holds a loader.
            surroundings.defaults().forget(owner, memory);
        }
    }

    /** Offers the trails that a walk found to each cure, and returns those that none could cut. */
    public List<ReferencePath> cut(LoaderScope owner, HeapWalk walk) throws InterruptedException {
        List<ReferencePath> trails = walk.trails(owner);
        Set<Integer> cut = ConcurrentHashMap.newKeySet();
        if (!trails.isEmpty()) {
            each(owner, (cure, patient) -> {
                for (int i = 0; i < trails.size(); i++) {
                    patient.stillWorking();
                    if (!cut.contains(i) && cure.cut(patient, trails.get(i), walk)) {
                        cut.add(i);
                    }
                }
            });
        }
        // The heap decides, and not a cure's word.
        return trails.stream().filter(ReferencePath::isIntact).toList();
    }

    /** Each cure has a thread of its own, since it may call the app's code, which may never return. */
    private void each(LoaderScope owner, Step step) throws InterruptedException {
        Visit visit = new Visit(owner, surroundings, memory);
        for (Map.Entry<String, Cure> entry : cures.entrySet()) {
            String cure = entry.getKey();
            if (!givenUp.contains(cure)) {
                CureContext patient =
                        new CureContext(visit, (action, advice) -> done.add(new AppliedCure(cure, action, advice)));
                Thread thread =
                        DaemonThreads.start("berth-cure-" + cure, () -> attempt(cure, entry.getValue(), patient, step));
                supervise(cure, thread, patient);
            }
        }
    }

    private void attempt(String cureName, Cure cure, CureContext patient, Step step) {
        try {
            step.run(cure, patient);
        } catch (UnsupportedOperationException e) {
            giveUp(cureName, "is unavailable on this JVM: " + e.getMessage());
        } catch (Throwable e) {
            // It may have lost a race, so it is tried again if the loader stays.
            warn(cureName, "failed: " + e);
        }
    }

    private void supervise(String cure, Thread thread, CureContext patient) throws InterruptedException {
        // Never less than a busy machine may need to load a cure's classes.
        Duration limit = Duration.ofMillis(Math.max(5000, surroundings.time().toMillis()));
        long stalled = 0;
        for (thread.join(100); thread.isAlive(); thread.join(100)) {
            // A thread that is runnable may only be short of a core, and gets longer.
            stalled = patient.hasWorked() ? 0 : stalled + (thread.getState() == Thread.State.RUNNABLE ? 40 : 100);
            if (stalled > limit.toMillis()) {
                giveUp(cure, "has hung for " + Words.time(limit));
                thread.interrupt();
                return;
            }
        }
    }

    private void giveUp(String cure, String why) {
        givenUp.add(cure);
        warn(cure, why);
    }

    private void warn(String cure, String why) {
        if (warned.add(cure)) {
            Log.warn(name + ": the cure " + cure + " " + why + "; the others still run");
        }
    }
}
