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
    private final CureEnvironment environment;
    private final Set<AppliedCure> done = new CopyOnWriteArraySet<>();
    private final Set<String> givenUp = ConcurrentHashMap.newKeySet();
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    private final CureMemory memory = new CureMemory();

    private interface Step {
        void run(Cure cure, CureContext context) throws Exception;
    }

    public CureRunner(String name, CureEnvironment environment) {
        this.name = name;
        this.cures = Cures.of(environment.cures());
        this.environment = environment;
    }

    public List<AppliedCure> done() {
        return List.copyOf(done);
    }

    /** Lets each cure look in the places that it knows. */
    public void apply(LoaderScope scope) throws InterruptedException {
        try {
            each(scope, Cure::apply);
        } finally {
            // Even with the cure off, Berth's own notes must not be what holds a loader.
            environment.defaults().forget(scope, memory);
        }
    }

    /** Offers the trails that a walk found to each cure, and returns those that none could cut. */
    public List<ReferencePath> cut(LoaderScope scope, HeapWalk walk) throws InterruptedException {
        List<ReferencePath> paths = walk.trails(scope);
        Set<Integer> cut = ConcurrentHashMap.newKeySet();
        if (!paths.isEmpty()) {
            each(scope, (cure, context) -> {
                for (int i = 0; i < paths.size(); i++) {
                    context.noteProgress();
                    if (!cut.contains(i) && cure.cut(context, paths.get(i), walk)) {
                        cut.add(i);
                    }
                }
            });
        }
        // The heap decides, and not a cure's word.
        return paths.stream().filter(ReferencePath::isIntact).toList();
    }

    /** Each cure has a thread of its own, since it may call the app's code, which may never return. */
    private void each(LoaderScope scope, Step step) throws InterruptedException {
        Visit visit = new Visit(scope, environment, memory);
        for (Map.Entry<String, Cure> entry : cures.entrySet()) {
            String cure = entry.getKey();
            if (!givenUp.contains(cure)) {
                CureContext context =
                        new CureContext(visit, (action, advice) -> done.add(new AppliedCure(cure, action, advice)));
                Thread thread =
                        DaemonThreads.start("berth-cure-" + cure, () -> attempt(cure, entry.getValue(), context, step));
                supervise(cure, thread, context);
            }
        }
    }

    private void attempt(String cureName, Cure cure, CureContext context, Step step) {
        try {
            step.run(cure, context);
        } catch (UnsupportedOperationException e) {
            giveUp(cureName, "is unavailable on this JVM: " + e.getMessage());
        } catch (Throwable e) {
            // It may have lost a race, so it is tried again if the loader stays.
            warn(cureName, "failed: " + e);
        }
    }

    private void supervise(String cure, Thread thread, CureContext context) throws InterruptedException {
        // Never less than a busy machine may need to load a cure's classes.
        Duration limit = Duration.ofMillis(Math.max(5000, environment.time().toMillis()));
        long stalled = 0;
        for (thread.join(100); thread.isAlive(); thread.join(100)) {
            // A thread that is runnable may only be short of a core, and gets longer.
            stalled = context.pollProgress() ? 0 : stalled + (thread.getState() == Thread.State.RUNNABLE ? 40 : 100);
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
