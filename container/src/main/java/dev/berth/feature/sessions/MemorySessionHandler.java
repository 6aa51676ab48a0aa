package dev.berth.feature.sessions;

import java.util.ArrayList;
import java.util.List;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.jspecify.annotations.Nullable;

/** Keeps sessions in memory. They pass between generations by way of the app's shelf, when they are asked for. */
final class MemorySessionHandler extends BerthSessionHandler {
    private final DetachedSessions shelf;

    MemorySessionHandler(String name, WebAppContext context, SessionHandOver generations, DetachedSessions shelf) {
        super(name, context, generations);
        this.shelf = shelf;
    }

    @Override
    @Nullable
    LiveSession resolve(String id) {
        LiveSession here = generations.isClaimed(id) ? null : enter(id);
        return here != null ? here : super.resolve(id);
    }

    @Override
    @Nullable
    LiveSession find(String id) {
        LiveSession here = enter(id);
        SerializedSession packed = here == null ? shelf.take(id) : null;
        if (packed == null) {
            requireOpen(); // A retirement may have moved it just now.
            return here;
        }
        LiveSession session = create(packed.withoutAttributes());
        codec.deserialize(packed.attributes(), session);
        // An old generation only borrows a session, and must give back what a newer one put there.
        if (generations.serves(this)) {
            session.unreadable.clear();
        }
        return adopt(session);
    }

    @Override
    void putAway(LiveSession session) {
        codec.passivate(session);
        shelf.put(codec.serialize(session));
    }

    @Override
    void serving() {
        synchronized (shelf) {
            shelf.restore();
            super.serving();
        }
    }

    @Override
    void leave() {
        synchronized (shelf) {
            if (generations.remove(this) && !generations.anyServes()) {
                shelf.save(generations.isEmpty());
            }
        }
    }

    @Override
    int count() {
        return super.count() + (generations.serves(this) ? shelf.size() : 0);
    }

    @Override
    boolean needsSweeping() {
        return count() > 0;
    }

    @Override
    void sweep() {
        long now = System.currentTimeMillis();
        List<String> expired = new ArrayList<>(shelf.expiredAt(now));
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
