package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.LoaderScope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the cures share during one pass over a loader. */
final class Visit {
    /** So many times the setting bounds all waiting, which leaves room for a verdict within half a minute. */
    private static final int ALL_WAITS = 4;

    final LoaderScope scope;
    final CureEnvironment environment;
    final CureMemory memory;
    final long deadline;
    private volatile @Nullable List<ThreadSet> own;

    Visit(LoaderScope scope, CureEnvironment environment, CureMemory memory) {
        this.scope = scope;
        this.environment = environment;
        this.memory = memory;
        this.deadline = System.nanoTime() + environment.time().toNanos() * ALL_WAITS;
    }

    /** Worked out once, since it may take a walk. */
    List<ThreadSet> ownThreadSets(CureContext context) {
        List<ThreadSet> sets = own;
        if (sets == null) {
            sets = new ThreadOwnership(context).ownThreadSets();
            own = sets;
        }
        return sets;
    }
}
