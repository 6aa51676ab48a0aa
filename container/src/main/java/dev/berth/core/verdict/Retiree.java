package dev.berth.core.verdict;

import dev.berth.core.config.Log;
import dev.berth.core.config.Words;
import dev.berth.feature.leaks.cures.CureRunner;
import dev.berth.feature.leaks.heap.LoaderScope;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A retired loader on the way to its verdict. */
final class Retiree {
    private final String app;
    private final int generation;
    private final String parentName;
    private final WeakReference<ClassLoader> loader;
    private final @Nullable WeakReference<ClassLoader> parent;
    private final CureRunner treatment;
    private volatile int classes;
    private volatile List<String> classPath;
    private volatile long since = System.nanoTime();
    private volatile boolean closed;
    private volatile Verdict verdict = Verdict.PENDING;
    private volatile Chain chain = Chain.NONE;

    // Only the judge's thread uses these.
    /** What the latest walk found. */
    Chain evidence = Chain.NONE;

    int rounds;
    long nextRound = System.nanoTime();

    Retiree(
            String app,
            int generation,
            String parentName,
            int classes,
            List<String> classPath,
            WeakReference<ClassLoader> loader,
            CureRunner treatment,
            @Nullable WeakReference<ClassLoader> parent) {
        this.app = app;
        this.generation = generation;
        this.parentName = parentName;
        this.classes = classes;
        this.classPath = classPath;
        this.loader = loader;
        this.treatment = treatment;
        this.parent = parent;
    }

    CureRunner treatment() {
        return treatment;
    }

    Verdict verdict() {
        return verdict;
    }

    void curing() {
        since = System.nanoTime();
    }

    void closed(int finalClasses) {
        classes = finalClasses;
        closed = true;
    }

    boolean isDue() {
        return closed && System.nanoTime() - nextRound >= 0;
    }

    Duration age() {
        return Duration.ofNanos(System.nanoTime() - since);
    }

    /** Unlike get, this does not keep the loader alive through a collection that is under way. */
    boolean isGone() {
        return loader.refersTo(null);
    }

    Optional<LoaderScope> owner() {
        return Optional.ofNullable(loader.get()).map(LoaderScope::new);
    }

    boolean isAbove(Retiree other) {
        return loader.equals(other.parent);
    }

    /** Gives the verdict if the JVM has collected the loader. */
    void noteIfGone() {
        if (closed && isGone()) {
            String late = verdict == Verdict.RETAINED ? "; what held it has let go" : "";
            Log.info(report().name() + " unloaded: " + summary() + late, advice());
            verdict = Verdict.UNLOADED;
            classPath = List.of();
        }
    }

    /** A chain that an earlier loader has shown is not logged again. */
    void retain(List<Retiree> earlier) {
        chain = evidence;
        List<String> details = new ArrayList<>();
        Optional<Retiree> first = earlier.stream()
                .filter(other -> !chain.lines().isEmpty() && other.chain.lines().equals(chain.lines()))
                .findFirst();
        if (first.isPresent()) {
            details.add(
                    "The chain is the same as that of " + first.get().report().name() + ".");
        } else {
            details.addAll(chain.lines());
            details.add(chain.advice());
        }
        details.addAll(List.of(advice()));
        Log.warn(report().name() + " retained: " + chain.holder() + "; " + summary(), details.toArray(String[]::new));
        verdict = Verdict.RETAINED;
    }

    /** What held the loader first may have let go, and left another holder. */
    void updateChain() {
        if (evidence.isFound()) {
            chain = evidence;
        }
    }

    Retired report() {
        Verdict now = verdict;
        Chain shown = now == Verdict.RETAINED ? chain : Chain.NONE;
        return new Retired(
                app,
                generation,
                parentName,
                now,
                classes,
                classPath,
                treatment.done(),
                shown.lines(),
                shown.culprit(),
                shown.holder(),
                shown.advice());
    }

    private String summary() {
        List<String> actions =
                treatment.done().stream().map(AppliedCure::action).toList();
        return Words.count(classes, "class") + (actions.isEmpty() ? "" : ", after " + String.join("; ", actions));
    }

    private String[] advice() {
        return treatment.done().stream().map(AppliedCure::advice).distinct().toArray(String[]::new);
    }
}
