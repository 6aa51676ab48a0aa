package dev.berth.unloading.cures;

import dev.berth.unloading.heap.Owner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the cures share during one pass over a loader. */
final class Visit {
    /** So many times the setting bounds all waiting, which leaves room for a verdict within half a minute. */
    private static final int ALL_WAITS = 4;

    final Owner owner;
    final Surroundings surroundings;
    final Memory memory;
    final long deadline;
    private volatile @Nullable List<Crew> own;

    Visit(Owner owner, Surroundings surroundings, Memory memory) {
        this.owner = owner;
        this.surroundings = surroundings;
        this.memory = memory;
        this.deadline = System.nanoTime() + surroundings.time().toNanos() * ALL_WAITS;
    }

    /** Worked out once, since it may take a walk. */
    List<Crew> ownCrews(Patient patient) {
        List<Crew> crews = own;
        if (crews == null) {
            crews = new Claims(patient).ownCrews();
            own = crews;
        }
        return crews;
    }
}
