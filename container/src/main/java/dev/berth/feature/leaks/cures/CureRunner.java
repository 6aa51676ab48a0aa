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
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs the cures for one retired loader, and remembers what they did. It does not hold the loader. */
public final class CureRunner {
    private final String name;
    private final Map<String, Cure> cures;
    private final CureEnvironment environment;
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
        return memory.applied.stream().flatMap(each -> each.get().stream()).toList();
    }

    /** Lets each cure look in the places that it knows. */
    public void apply(LoaderScope scope) throws InterruptedException {
        try {
            runPass(scope, Cure::apply);
            memory.hasHadAPass = true;
        } finally {
            // The history holds its values strongly, so it must drop the app's even if the defaults cure is off.
            environment.defaults().forget(scope, memory);
        }
    }

    /** Offers each cure the paths to the loader that a heap walk found, and returns those that are still intact. */
    public List<ReferencePath> cut(LoaderScope scope, HeapWalk walk) throws InterruptedException {
        List<ReferencePath> paths = walk.paths(scope);
        Set<Integer> cut = ConcurrentHashMap.newKeySet();
        if (!paths.isEmpty()) {
            runPass(scope, (cure, context) -> {
                for (int i = 0; i < paths.size(); i++) {
                    context.noteProgress();
                    if (!cut.contains(i) && cure.cut(context, paths.get(i), walk)) {
                        cut.add(i);
                    }
                }
            });
        }
        // A cure may have acted without breaking its path, or broken other paths too, so the heap is checked again.
        return paths.stream().filter(ReferencePath::isIntact).toList();
    }

    /**
     * Runs the cures in order on another thread, since a cure may call the app's code, which may never return. If one
     * hangs, a new thread takes over the rest.
     */
    private void runPass(LoaderScope scope, Step step) throws InterruptedException {
        List<String> names =
                cures.keySet().stream().filter(cure -> !givenUp.contains(cure)).toList();
        Queue<CureContext> remaining =
                new ConcurrentLinkedQueue<>(CureContext.forPass(names, scope, environment, memory));
        try {
            while (!remaining.isEmpty()) {
                runUntilDoneOrHung(new CureWorker(remaining, context -> attempt(step, context)));
            }
        } finally {
            // If the caller was interrupted, the worker must start no further cure without supervision.
            remaining.clear();
        }
    }

    /** Returns once the worker's thread has ended, and so holds nothing of the loader, or has been abandoned. */
    private void runUntilDoneOrHung(CureWorker worker) throws InterruptedException {
        // A busy machine may need seconds just to load a cure's classes, however short the setting is.
        Duration limit = Duration.ofMillis(Math.max(5000, environment.time().toMillis()));
        Thread thread = DaemonThreads.start("berth-cure", worker);
        long stalled = 0;
        for (thread.join(100); thread.isAlive(); thread.join(100)) {
            CureContext current = worker.current();
            if (current == null || current.pollProgress()) {
                stalled = 0;
                continue;
            }
            // A runnable thread may only be waiting for a core, so its time counts for less.
            stalled += thread.getState() == Thread.State.RUNNABLE ? 40 : 100;
            if (stalled > limit.toMillis() && worker.abandonAt(current)) {
                giveUp(current.cureName, "has hung for " + Words.time(limit));
                thread.interrupt();
                return;
            }
        }
    }

    private void attempt(Step step, CureContext context) {
        try {
            step.run(Objects.requireNonNull(cures.get(context.cureName)), context);
        } catch (UnsupportedOperationException e) {
            giveUp(context.cureName, "is unavailable on this JVM: " + e.getMessage());
        } catch (Throwable e) {
            // It may have lost a race, so it is tried again if the loader stays.
            warn(context.cureName, "failed: " + e);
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
