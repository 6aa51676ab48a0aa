package dev.berth.unloading.cures;

import dev.berth.problem.Log;
import dev.berth.problem.Words;
import dev.berth.unloading.Cured;
import dev.berth.unloading.heap.Owner;
import dev.berth.unloading.heap.Threads;
import dev.berth.unloading.heap.Trail;
import dev.berth.unloading.heap.Walk;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;

/** Runs the cures for one retired loader, and remembers what they did. It does not hold the loader. */
public final class Treatment {
    private final String name;
    private final Map<String, Cure> cures;
    private final Surroundings surroundings;
    private final Set<Cured> done = new CopyOnWriteArraySet<>();
    private final Set<String> givenUp = ConcurrentHashMap.newKeySet();
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    private final Memory memory = new Memory();

    private interface Step {
        void run(Cure cure, Patient patient) throws Exception;
    }

    public Treatment(String name, Surroundings surroundings) {
        this.name = name;
        this.cures = Cures.of(surroundings.cures());
        this.surroundings = surroundings;
    }

    public List<Cured> done() {
        return List.copyOf(done);
    }

    /** Lets each cure look in the places that it knows. */
    public void apply(Owner owner) throws InterruptedException {
        try {
            each(owner, Cure::apply);
        } finally {
            // Even with the cure off, Berth's own notes must not be what holds a loader.
            surroundings.defaults().forget(owner, memory);
        }
    }

    /** Offers the trails that a walk found to each cure, and returns those that none could cut. */
    public List<Trail> cut(Owner owner, Walk walk) throws InterruptedException {
        List<Trail> trails = walk.trails(owner);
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
        return trails.stream().filter(Trail::isIntact).toList();
    }

    /** Each cure has a thread of its own, since it may call the app's code, which may never return. */
    private void each(Owner owner, Step step) throws InterruptedException {
        Visit visit = new Visit(owner, surroundings, memory);
        for (Map.Entry<String, Cure> entry : cures.entrySet()) {
            String cure = entry.getKey();
            if (!givenUp.contains(cure)) {
                Patient patient = new Patient(visit, (action, advice) -> done.add(new Cured(cure, action, advice)));
                Thread thread =
                        Threads.start("berth-cure-" + cure, () -> attempt(cure, entry.getValue(), patient, step));
                supervise(cure, thread, patient);
            }
        }
    }

    private void attempt(String cureName, Cure cure, Patient patient, Step step) {
        try {
            step.run(cure, patient);
        } catch (UnsupportedOperationException e) {
            giveUp(cureName, "is unavailable on this JVM: " + e.getMessage());
        } catch (Throwable e) {
            // It may have lost a race, so it is tried again if the loader stays.
            warn(cureName, "failed: " + e);
        }
    }

    private void supervise(String cure, Thread thread, Patient patient) throws InterruptedException {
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
