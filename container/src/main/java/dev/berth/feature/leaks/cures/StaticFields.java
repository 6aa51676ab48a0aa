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
    @Override
    public void apply(CureContext context) {
        if (Heap.isNineTenthsFull()) {
            dropQueuedTasks(context);
            long cleared = StaticField.allOf(context.scope.loader(), any -> true).stream()
                    .filter(StaticField::clear)
                    .count();
            if (cleared > 0) {
                context.report(
                        "emptying " + Words.count(cleared, "static field") + ", since the heap was nearly full", "");
            }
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
