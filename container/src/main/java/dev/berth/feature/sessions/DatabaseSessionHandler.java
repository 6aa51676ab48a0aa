package dev.berth.feature.sessions;

import dev.berth.feature.sessions.SessionTable.Row;
import java.time.Duration;
import java.util.List;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.session.ManagedSession;
import org.eclipse.jetty.session.SessionData;
import org.jspecify.annotations.Nullable;

/** Keeps sessions in the database. Each request compares this node's copy with the row, so any node can serve it. */
final class DatabaseSessionHandler extends BerthSessionHandler {
    private static final Duration MAX_IDLE_COPY_TIME = Duration.ofMinutes(30);

    private final SessionTable table;

    DatabaseSessionHandler(String name, WebAppContext context, SessionHandOver handOver, SessionTable table) {
        super(name, context, handOver, null);
        this.table = table;
    }

    @Override
    StoredSession create(SessionData data) {
        return new StoredSession(this, data, table);
    }

    @Override
    @Nullable
    LiveSession findAndAcquire(String id) {
        long now = System.currentTimeMillis();
        Row row = table.load(id);
        if (row == null) {
            evictIfIdle(id);
            return null;
        }
        ManagedSession copy = sessions.get(id);
        boolean isInUse = copy != null && copy.getRequests() > 0;
        if (row.session().isExpiredAt(now) && !isInUse) {
            return expire(row, now) ? null : findAndAcquire(id);
        }
        table.touch(id, now);
        if (copy instanceof StoredSession cached && cached.isCurrent(row)) {
            cached.getSessionData().setAccessed(row.session().accessed());
            cached.getSessionData().calcAndSetExpiry(now);
            LiveSession acquired = acquireCached(id);
            if (acquired != null) {
                return acquired;
            }
        }
        return reload(row, now);
    }

    /** Replaces this node's copy. Requests that are using the stale copy keep it, and fail if they change it. */
    private LiveSession reload(Row row, long now) {
        requireNotRetired();
        StoredSession session = create(row.session().withoutAttributes());
        session.getSessionData().calcAndSetExpiry(now);
        session.load(row);
        sessions.remove(row.session().id());
        return addAndAcquire(session);
    }

    /**
     * Returns false if another node has used or deleted the row meanwhile. The node that deletes it loads the session
     * one last time, so that the app's listeners see its attributes.
     */
    private boolean expire(Row row, long now) {
        boolean deletedHere = table.deleteIfExpired(row.session().id(), now);
        if (deletedHere) {
            expire(reload(row, now));
        }
        return deletedHere;
    }

    /** Each request has saved its changes already. */
    @Override
    void remove(LiveSession session, @Nullable SessionBatch batch) {
        detach(session);
    }

    @Override
    void evictAll() {
        sessions.keySet().forEach(id -> evict(id, true, null));
    }

    @Override
    boolean needsSweeping() {
        return true;
    }

    /** It also drops this node's copies that have expired or have long been idle. */
    @Override
    List<String> findExpired(long now) {
        sessions.forEach((id, copy) -> {
            if (copy.isExpiredAt(now) || now - copy.getSessionData().getAccessed() > MAX_IDLE_COPY_TIME.toMillis()) {
                evictIfIdle(id);
            }
        });
        return table.expiredAt(now);
    }

    @Override
    protected RequestedSession resolveRequestedSessionId(Request request) {
        try {
            return super.resolveRequestedSessionId(request);
        } catch (SessionUnavailable failure) {
            String id = requestedIds(request).stream().findFirst().orElse("");
            return new RequestedSession(new UnavailableSession(id, failure), id, RequestedSession.ID_FROM_COOKIE);
        }
    }

    @Override
    protected void addSessionStreamWrapper(Request request) {
        super.addSessionStreamWrapper(request);
        ServletContextRequest servletRequest = Request.as(request, ServletContextRequest.class);
        request.addHttpStreamWrapper(stream -> new SaveBeforeResponse(stream, request, () -> save(servletRequest)));
    }

    /** A request may have invalidated one session and created another, and both changes must be saved. */
    private static void save(ServletContextRequest request) {
        RequestedSession requested = request.getRequestedSession();
        ManagedSession current = request.getManagedSession();
        if (requested != null && requested.session() instanceof StoredSession original && !original.equals(current)) {
            original.save();
        }
        if (current instanceof StoredSession session) {
            session.save();
        }
    }

    /** Stands for a session that could not be loaded, so that a request fails only if it asks for its session. */
    private final class UnavailableSession extends ManagedSession {
        private final SessionUnavailable failure;

        UnavailableSession(String id, SessionUnavailable failure) {
            super(DatabaseSessionHandler.this, new SessionData(id, "", "", 0, 0, 0, -1));
            this.failure = failure;
        }

        @Override
        public boolean access(long time) {
            return false;
        }

        /** Every overload of getSession calls this first. */
        @Override
        public boolean isValid() {
            throw failure;
        }
    }
}
