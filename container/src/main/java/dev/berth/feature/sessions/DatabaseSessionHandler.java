package dev.berth.feature.sessions;

import dev.berth.feature.sessions.SessionTable.Row;
import java.time.Duration;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.session.ManagedSession;
import org.eclipse.jetty.session.SessionData;
import org.jspecify.annotations.Nullable;

/** Keeps sessions in the database. Each request compares this node's copy with the row, so any node can serve it. */
final class DatabaseSessionHandler extends BerthSessionHandler {
    private static final Duration COPY_TIME = Duration.ofMinutes(30);

    private final SessionTable table;

    DatabaseSessionHandler(String name, WebAppContext context, SessionHandOver generations, SessionTable table) {
        super(name, context, generations);
        this.table = table;
    }

    @Override
    StoredSession create(SessionData data) {
        return new StoredSession(this, data, table);
    }

    @Override
    @Nullable
    LiveSession find(String id) {
        long now = System.currentTimeMillis();
        Row row = table.load(id);
        if (row == null) {
            letGo(id);
            return null;
        }
        ManagedSession copy = sessions.get(id);
        if (row.session().isExpiredAt(now) && (copy == null || copy.getRequests() <= 0)) {
            return expire(row, now) ? null : find(id);
        }
        table.touch(id, now);
        if (copy instanceof StoredSession known && known.isCurrent(row)) {
            known.getSessionData().setAccessed(row.session().accessed());
            known.getSessionData().calcAndSetExpiry(now);
            LiveSession entered = enter(id);
            if (entered != null) {
                return entered;
            }
        }
        return renew(row, now);
    }

    /** Requests that still use the earlier copy go on with it, and fail if they change it. */
    private LiveSession renew(Row row, long now) {
        requireOpen();
        StoredSession session = create(row.session().withoutAttributes());
        session.getSessionData().calcAndSetExpiry(now);
        session.fill(row);
        sessions.remove(row.session().id());
        return adopt(session);
    }

    private boolean expire(Row row, long now) {
        boolean mine = table.deleteIfExpired(row.session().id(), now);
        if (mine) {
            expire(renew(row, now));
        }
        return mine;
    }

    /** Each request has saved its changes already. */
    @Override
    void putAway(LiveSession session) {}

    @Override
    boolean needsSweeping() {
        return true;
    }

    @Override
    void sweep() {
        long now = System.currentTimeMillis();
        sessions.forEach((id, copy) -> {
            if (copy.isExpiredAt(now) || now - copy.getSessionData().getAccessed() > COPY_TIME.toMillis()) {
                letGo(id);
            }
        });
        try {
            for (String id : table.expiredAt(now)) {
                complete(getManagedSession(id));
            }
        } catch (SessionUnavailable ignored) {
            // The next sweep takes the rest.
        }
    }

    @Override
    protected RequestedSession resolveRequestedSessionId(Request request) {
        try {
            return super.resolveRequestedSessionId(request);
        } catch (SessionUnavailable failure) {
            String id = requestedIds(request).stream().findFirst().orElse("");
            return new RequestedSession(new OutOfReach(id, failure), id, RequestedSession.ID_FROM_COOKIE);
        }
    }

    @Override
    protected void addSessionStreamWrapper(Request request) {
        super.addSessionStreamWrapper(request);
        ServletContextRequest servletRequest = Request.as(request, ServletContextRequest.class);
        request.addHttpStreamWrapper(stream -> new SaveBeforeResponse(stream, () -> save(servletRequest)));
    }

    /** A request may have ended one session and begun another. */
    private static void save(ServletContextRequest request) {
        RequestedSession requested = request.getRequestedSession();
        ManagedSession last = request.getManagedSession();
        if (requested != null && requested.session() instanceof StoredSession first && !first.equals(last)) {
            first.save();
        }
        if (last instanceof StoredSession session) {
            session.save();
        }
    }

    /** Stands for a session that could not be loaded, so that a request fails only if it asks for its session. */
    private final class OutOfReach extends ManagedSession {
        private final SessionUnavailable failure;

        OutOfReach(String id, SessionUnavailable failure) {
            super(DatabaseSessionHandler.this, new SessionData(id, "", "", 0, 0, 0, -1));
            this.failure = failure;
        }

        @Override
        public boolean access(long time) {
            return false;
        }

        /** Every form of getSession asks this first. */
        @Override
        public boolean isValid() {
            throw failure;
        }
    }
}
