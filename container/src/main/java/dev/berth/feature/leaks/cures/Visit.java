package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.LoaderScope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the cures share during one pass over a loader. */
final class Visit {
    /** So many times the setting bounds all waiting, which leaves room for a verdict within half a minute. */
    private static final int ALL_WAITS = 4;

    final LoaderScope owner;
    final CureEnvironment surroundings;
    final CureMemory memory;
    final long deadline;
    private volatile @Nullable List<ThreadSet> own;

    Visit(LoaderScope owner, CureEnvironment surroundings, CureMemory memory) {
        this.owner = owner;
        this.surroundings = surroundings;
        this.memory = memory;
        this.deadline = System.nanoTime() + surroundings.time().toNanos() * ALL_WAITS;
    }

    /** Worked out once, since it may take a walk. */
    List<ThreadSet> ownCrews(CureContext patient) {
        List<ThreadSet> crews = own;
        if (crews == null) {
            crews = new ThreadOwnership(patient).ownCrews();
            own = crews;
        }
        return crews;
    }
}
