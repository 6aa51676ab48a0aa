package dev.berth.feature.sessions;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Moves an app's sessions between its generations, so that each session is in only one of them at a time. */
final class SessionHandOver {
    private static final Duration MAX_LOCK_TIME = Duration.ofSeconds(1);

    private final List<BerthSessionHandler> handlers = new CopyOnWriteArrayList<>();
    private final SessionLocks locks = new SessionLocks();
    private final AtomicBoolean sweeping = new AtomicBoolean();
    private volatile @Nullable BerthSessionHandler serving;

    synchronized void serve(BerthSessionHandler next) {
        BerthSessionHandler previous = serving;
        if (previous != null) {
            previous.startDraining();
        }
        handlers.add(next);
        serving = next;
    }

    /** Returns whether that generation had ever served. */
    synchronized boolean remove(BerthSessionHandler retired) {
        if (serves(retired)) {
            serving = null;
        }
        return handlers.remove(retired);
    }

    boolean serves(BerthSessionHandler handler) {
        return handler.equals(serving);
    }

    boolean anyServes() {
        return serving != null;
    }

    boolean isEmpty() {
        return handlers.isEmpty();
    }

    SessionLocks.IdLock lock(String id) {
        return locks.lock(id);
    }

    boolean isLocked(String id) {
        return locks.isLocked(id);
    }

    /**
     * Evicts a session from every other generation, and acquires it in the target. The target may be the older
     * generation, if a request was routed just before the switch and asks for its session after it.
     */
    @Nullable
    LiveSession transferTo(BerthSessionHandler target, String id) {
        while (true) {
            target.requireNotRetired();
            // The lock blocks new requests for the session, so that it goes idle. It is released at intervals to avoid
            // a deadlock: a request that is using the session may be waiting for a blocked one.
            try (SessionLocks.IdLock ignored = locks.lock(id)) {
                if (evictFromOthers(target, id)) {
                    return target.findAndAcquire(id);
                }
            }
        }
    }

    void sweepOn(Executor pool) {
        BerthSessionHandler handler = serving;
        if (handler != null && handler.needsSweeping() && sweeping.compareAndSet(false, true)) {
            pool.execute(() -> {
                try {
                    handler.sweep();
                } finally {
                    sweeping.set(false);
                }
            });
        }
    }

    /** Returns false if the session is still in use elsewhere when the lock is due to be released. */
    private boolean evictFromOthers(BerthSessionHandler target, String id) {
        long began = System.nanoTime();
        while (!handlers.stream().allMatch(each -> each.equals(target) || each.evictIfIdle(id))) {
            if (System.nanoTime() - began > MAX_LOCK_TIME.toNanos()) {
                return false;
            }
            pause();
        }
        return true;
    }

    /** Sleeps between two polls. Waiting threads poll so that an ordinary request pays nothing to signal them. */
    static void pause() {
        LockSupport.parkNanos(2_000_000);
    }
}
