package dev.berth.feature.leaks.cures;

import dev.berth.core.config.Words;
import dev.berth.core.verdict.Heap;
import dev.berth.feature.leaks.heap.StaticField;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Empties the static fields of a retired loader, and drops its queued tasks, while the heap is all but full, as after a start that exhausted it.
 * That may break what is left running of the retired app, where the alternative is that every app breaks.
 */
final class StaticFields implements Cure {
    private static final int MOST_TRIES = 100;

    /** It stays set, since a try that fails half-way may leave the heap below the mark and still too full. */
    private boolean heapWasFull;

    @Override
    public void apply(CureContext context) throws InterruptedException {
        for (int tries = 1; ; tries++) {
            try {
                heapWasFull = heapWasFull || Heap.isNineTenthsFull();
                if (heapWasFull) {
                    dropQueuedTasks(context);
                    emptyFields(context);
                }
                return;
            } catch (OutOfMemoryError takenByRequests) {
                if (tries == MOST_TRIES) {
                    throw takenByRequests;
                }
                context.noteProgress();
                Thread.sleep(20);
            }
        }
    }

    private static void emptyFields(CureContext context) {
        long cleared = StaticField.allOf(context.scope.loader(), any -> true).stream()
                .filter(StaticField::clear)
                .count();
        if (cleared > 0) {
            context.report("emptying " + Words.count(cleared, "static field") + ", since the heap was nearly full", "");
        }
    }

    /** With so little heap no walk can tell whose an executor is. Each task shows whose it is by itself. */
    private static void dropQueuedTasks(CureContext context) {
        for (ThreadSet set : ThreadSet.all()) {
            if (set.executorOrThread() instanceof ThreadPoolExecutor pool) {
                int before = pool.getQueue().size();
                if (pool.getQueue().removeIf(task -> {
                    context.noteProgress();
                    return context.scope.wraps(task);
                })) {
                    int dropped = Math.max(1, before - pool.getQueue().size());
                    context.report(
                            "dropping " + Words.count(dropped, "queued task") + ", since the heap was nearly full", "");
                }
            }
        }
    }
}
