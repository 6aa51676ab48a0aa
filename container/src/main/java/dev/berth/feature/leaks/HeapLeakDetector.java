package dev.berth.feature.leaks;

import dev.berth.core.verdict.Chain;
import dev.berth.core.verdict.LeakDetector;
import dev.berth.core.verdict.TrackedLoader;
import dev.berth.feature.leaks.cures.CureEnvironment;
import dev.berth.feature.leaks.cures.CureRunner;
import dev.berth.feature.leaks.cures.Cures;
import dev.berth.feature.leaks.cures.DefaultsHistory;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.LiveThreads;
import dev.berth.feature.leaks.heap.LoaderScope;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Supplier;

/** Runs the cures for each retired loader, and finds its chain by a walk of the live heap. */
final class HeapLeakDetector implements LeakDetector {
    private final Map<TrackedLoader, CureRunner> runners = Collections.synchronizedMap(new WeakHashMap<>());
    private final DefaultsHistory defaults = new DefaultsHistory();
    private final List<String> cures;
    private final Duration cureTime;
    private final Runnable dropThreadLocals;

    HeapLeakDetector(List<String> cures, Duration cureTime, Runnable dropThreadLocals) {
        this.cures = cures;
        this.cureTime = cureTime;
        this.dropThreadLocals = dropThreadLocals;
    }

    @Override
    public void beforeNewLoader() {
        defaults.note();
    }

    @Override
    public void cure(TrackedLoader retired, Supplier<List<ClassLoader>> running) throws InterruptedException {
        ClassLoader loader = retired.loader();
        if (loader != null) {
            CureRunner runner = runnerFor(retired, running);
            runner.apply(new LoaderScope(loader));
            retired.setCures(runner::done);
        }
    }

    @Override
    public void cureAtShutdown(TrackedLoader retired, Supplier<List<ClassLoader>> running) throws InterruptedException {
        ClassLoader loader = retired.loader();
        if (loader != null) {
            newRunner(retired, Cures.forShutdown(cures), running).apply(new LoaderScope(loader));
        }
    }

    @Override
    public Map<TrackedLoader, Chain> findChains(List<TrackedLoader> retired, Supplier<List<ClassLoader>> running)
            throws InterruptedException {
        Map<TrackedLoader, LoaderScope> targets = new LinkedHashMap<>();
        for (TrackedLoader each : retired) {
            Optional.ofNullable(each.loader()).ifPresent(loader -> targets.put(each, new LoaderScope(loader)));
        }
        if (targets.isEmpty()) {
            return Map.of();
        }
        List<Object> roots = new ArrayList<>(HeapWalk.classesOf(running.get()));
        roots.addAll(LiveThreads.all());
        HeapWalk walk = new HeapWalk(targets.values(), any -> true).from(roots).softly();
        Map<TrackedLoader, Chain> chains = new HashMap<>();
        for (Map.Entry<TrackedLoader, LoaderScope> target : targets.entrySet()) {
            CureRunner runner = runnerFor(target.getKey(), running);
            List<ReferencePath> uncut = runner.cut(target.getValue(), walk);
            target.getKey().setCures(runner::done);
            chains.put(target.getKey(), ChainBuilder.build(target.getValue(), uncut, walk));
        }
        return chains;
    }

    private CureRunner runnerFor(TrackedLoader retired, Supplier<List<ClassLoader>> running) {
        return runners.computeIfAbsent(retired, loader -> newRunner(loader, cures, running));
    }

    private CureRunner newRunner(TrackedLoader retired, List<String> names, Supplier<List<ClassLoader>> running) {
        return new CureRunner(
                retired.name(), new CureEnvironment(names, cureTime, running, dropThreadLocals, defaults));
    }
}
