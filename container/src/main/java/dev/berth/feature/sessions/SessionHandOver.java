package dev.berth.feature.sessions;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The generations of one app that may hold its sessions, and the rule that each session is in only one of them. */
final class SessionHandOver {
    private static final Duration TURN = Duration.ofSeconds(1);

    private final List<BerthSessionHandler> keepers = new CopyOnWriteArrayList<>();
    private final SessionLocks turns = new SessionLocks();
    private final AtomicBoolean sweeping = new AtomicBoolean();
    private volatile @Nullable BerthSessionHandler serving;

    synchronized void serve(BerthSessionHandler next) {
        BerthSessionHandler previous = serving;
        if (previous != null) {
            previous.superseded();
        }
        keepers.add(next);
        serving = next;
    }

    /** Returns whether that generation had ever served. */
    synchronized boolean remove(BerthSessionHandler retired) {
        if (serves(retired)) {
            serving = null;
        }
        return keepers.remove(retired);
    }

    boolean serves(BerthSessionHandler keeper) {
        return keeper.equals(serving);
    }

    boolean anyServes() {
        return serving != null;
    }

    boolean isEmpty() {
        return keepers.isEmpty();
    }

    boolean isClaimed(String id) {
        return turns.isTaken(id);
    }

    /**
     * Brings a session to the claimant, from wherever it is. That may be a newer generation, for a request that was
     * routed just before the switch.
     */
    @Nullable
    LiveSession claim(BerthSessionHandler claimant, String id) {
        while (true) {
            claimant.requireOpen();
            // The turn holds back the session's other requests, so that it falls idle. It is given up now and then,
            // since a request that is using the session may be waiting for one of those.
            try (SessionLocks.Turn ignored = turns.take(id)) {
                if (awaitOthers(claimant, id)) {
                    return claimant.find(id);
                }
            }
        }
    }

    void sweepOn(Executor pool) {
        BerthSessionHandler keeper = serving;
        if (keeper != null && keeper.needsSweeping() && sweeping.compareAndSet(false, true)) {
            pool.execute(() -> {
                try {
                    keeper.sweep();
                } finally {
                    sweeping.set(false);
                }
            });
        }
    }

    private boolean awaitOthers(BerthSessionHandler claimant, String id) {
        long began = System.nanoTime();
        while (!keepers.stream().allMatch(each -> each.equals(claimant) || each.letGo(id))) {
            if (System.nanoTime() - began > TURN.toNanos()) {
                return false;
            }
            pause();
        }
        return true;
    }

    /** Waiters poll, so that a request that nobody waits for has nobody to signal. */
    static void pause() {
        LockSupport.parkNanos(2_000_000);
    }
}
