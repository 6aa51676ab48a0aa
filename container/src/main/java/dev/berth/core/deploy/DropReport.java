package dev.berth.core.deploy;

import dev.berth.core.config.Problem;
import dev.berth.core.snapshot.AppLayout;
import dev.berth.core.watch.Drop;
import org.jspecify.annotations.Nullable;

/**
 * What the watcher last said of an app's drop.
 *
 * @param drop where it is complete
 * @param problem where it has stalled
 */
record DropReport(
        Status status, @Nullable Drop drop, @Nullable Problem problem) {
    static final DropReport ABSENT = new DropReport(Status.ABSENT, null, null);
    static final DropReport ARRIVING = new DropReport(Status.ARRIVING, null, null);

    enum Status {
        ABSENT,
        ARRIVING,
        STALLED,
        WAR,
        DIRECTORY
    }

    static DropReport complete(Drop drop) {
        return new DropReport(drop.isWar() ? Status.WAR : Status.DIRECTORY, drop, null);
    }

    static DropReport stalled(Problem problem) {
        return new DropReport(Status.STALLED, null, problem);
    }

    boolean isComplete() {
        return status == Status.WAR || status == Status.DIRECTORY;
    }

    /** Whether this makes a start of the earlier drop pointless. Edited pages can be shown once it serves. */
    boolean supersedes(DropReport earlier) {
        if (drop == null || earlier.drop == null) {
            return status != earlier.status && (isComplete() || status == Status.ABSENT);
        }
        return !drop.equals(earlier.drop)
                && drop.differencesFrom(earlier.drop).anyMatch(path -> path.isEmpty() || !AppLayout.isPage(path));
    }
}
