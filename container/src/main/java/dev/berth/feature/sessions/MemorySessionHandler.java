package dev.berth.feature.sessions;

import java.util.ArrayList;
import java.util.List;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.jspecify.annotations.Nullable;

/**
 * Keeps sessions in memory. An evicted session is serialised into the app's {@link DetachedSessions}, and the next
 * generation to be asked for it deserialises it.
 */
final class MemorySessionHandler extends BerthSessionHandler {
    private final DetachedSessions detached;

    MemorySessionHandler(String name, WebAppContext context, SessionHandOver handOver, DetachedSessions detached) {
        super(name, context, handOver);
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
            requireNotRetired(); // A concurrent retire() may have evicted it, so null need not mean absent.
            return cached;
        }
        LiveSession session = create(serialized.withoutAttributes());
        codec.deserialize(serialized.attributes(), session);
        // A draining generation keeps what it cannot read, because the serving one may have written it and will get the
        // session back. The serving generation discards it.
        if (handOver.serves(this)) {
            session.unreadable.clear();
        }
        return addAndAcquire(session);
    }

    @Override
    void beforeEviction(LiveSession session) {
        codec.passivate(session);
        detached.put(codec.serialize(session));
    }

    @Override
    void serving() {
        synchronized (detached) {
            detached.restore();
            super.serving();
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
    int count() {
        return super.count() + (handOver.serves(this) ? detached.size() : 0);
    }

    @Override
    boolean needsSweeping() {
        return count() > 0;
    }

    @Override
    void sweep() {
        long now = System.currentTimeMillis();
        List<String> expired = new ArrayList<>(detached.expiredAt(now));
        sessions.forEach((id, session) -> {
            if (session.isExpiredAt(now) && session.getRequests() <= 0) {
                expired.add(id);
            }
        });
        try {
            // Asking for an expired session ends it.
            expired.forEach(id -> complete(getManagedSession(id)));
        } catch (SessionUnavailable ignored) {
            // The next sweep takes the rest.
        }
    }
}
