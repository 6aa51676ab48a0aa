package dev.berth.feature.sessions;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.jspecify.annotations.Nullable;

/**
 * Keeps sessions in memory. An evicted session is serialised into the app's {@link DetachedSessions}, and the next
 * generation to be asked for it deserialises it.
 */
final class MemorySessionHandler extends BerthSessionHandler {
    private final String name;
    private final DetachedSessions detached;
    private volatile CompletableFuture<Void> firstBatch = CompletableFuture.completedFuture(null);

    MemorySessionHandler(
            String name,
            WebAppContext context,
            SessionHandOver handOver,
            DetachedSessions detached,
            Duration attributeTime) {
        super(name, context, handOver, attributeTime);
        this.name = name;
        this.detached = detached;
    }

    /** A cached session needs no lock, unless another request holds the lock and may be waiting for it to go idle. */
    @Override
    @Nullable
    LiveSession acquire(String id) {
        LiveSession cached = handOver.isLocked(id) ? null : acquireCached(id);
        return cached != null ? cached : super.acquire(id);
    }

    @Override
    @Nullable
    LiveSession findAndAcquire(String id) {
        LiveSession cached = acquireCached(id);
        SerializedSession serialized = cached == null ? detached.take(id) : null;
        if (serialized == null) {
            requireNotRetired(); // A concurrent afterDrain() may have evicted it, so null need not mean absent.
            return cached;
        }
        LiveSession session = create(serialized.withoutAttributes());
        codec.deserialize(serialized.attributes(), serialized.shared(), session);
        // A draining generation keeps what it cannot read, because the serving one may have written it and will get the
        // session back. The serving generation discards it.
        if (handOver.serves(this)) {
            session.unreadable.clear();
            session.sharedOfUnreadable = null;
        }
        return addAndAcquire(session);
    }

    /** The caller holds the lock on its id. The session's own lock is free, since listeners need it on another thread. */
    @Override
    void remove(LiveSession session, @Nullable SessionBatch batch) {
        Set<String> hung = codec.passivate(session);
        if (detach(session)) {
            detached.put(codec.serialize(session, session.sharedOfUnreadable == null ? batch : null, hung));
        }
    }

    /** The idle sessions go at once, since only a batch keeps what they share from being copied for each. */
    @Override
    public void beforeDrain(Duration limit) {
        if (!sessions.isEmpty()) {
            firstBatch = CompletableFuture.runAsync(
                    () -> evictInBatch(false), task -> DaemonThreads.start("berth-sessions " + name, task));
        }
    }

    @Override
    void evictAll() {
        firstBatch.exceptionally(leftForThisOne -> null).join();
        evictInBatch(true);
    }

    /** A session that is used meanwhile may have changed since the batch wrote an object of it, and so goes alone. */
    private void evictInBatch(boolean evenIfBusy) {
        SessionBatch batch = codec.newBatch();
        Map<String, Long> usesOfIdle = new HashMap<>();
        sessions.forEach((id, session) -> {
            long uses = ((LiveSession) session).uses();
            if (session.getRequests() <= 0) {
                usesOfIdle.put(id, uses);
            }
        });
        for (String id : evenIfBusy ? sessions.keySet() : usesOfIdle.keySet()) {
            try (SessionLocks.IdLock ignored = handOver.lock(id)) {
                boolean unchanged = sessions.get(id) instanceof LiveSession session
                        && Objects.equals(usesOfIdle.get(id), session.uses());
                evict(id, evenIfBusy, unchanged ? batch : null);
            } catch (RuntimeException | Error failure) {
                Log.warn(name + " has lost an HTTP session: " + failure);
            }
        }
    }

    @Override
    public void beforeSwitch() {
        synchronized (detached) {
            detached.restore();
            super.beforeSwitch();
        }
    }

    @Override
    void unregister() {
        synchronized (detached) {
            boolean hasServed = handOver.remove(this);
            if (hasServed && !handOver.anyServes()) {
                detached.save(handOver.isEmpty());
            }
        }
    }

    @Override
    public int sessionCount() {
        return super.sessionCount() + (handOver.serves(this) ? detached.size() : 0);
    }

    @Override
    boolean needsSweeping() {
        return sessionCount() > 0;
    }

    @Override
    List<String> findExpired(long now) {
        List<String> expired = new ArrayList<>(detached.expiredAt(now));
        sessions.forEach((id, session) -> {
            if (session.isExpiredAt(now) && session.getRequests() <= 0) {
                expired.add(id);
            }
        });
        return expired;
    }
}
