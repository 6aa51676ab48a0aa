package dev.berth.feature.sessions;

import dev.berth.core.extension.Hooks;
import jakarta.servlet.SessionTrackingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.eclipse.jetty.ee11.servlet.SessionHandler;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.session.ManagedSession;
import org.eclipse.jetty.session.SessionData;
import org.eclipse.jetty.util.thread.AutoLock;
import org.jspecify.annotations.Nullable;

/**
 * The session handler of one generation. A subclass decides where a session is kept while it is not in this
 * generation's cache.
 *
 * <p>To acquire a session is to count one more request as using it, which prevents its expiry and, until the generation
 * retires, its eviction. Jetty releases it when the request completes.
 */
abstract class BerthSessionHandler extends SessionHandler implements Hooks {
    final ConcurrentMap<String, ManagedSession> sessions = new ConcurrentHashMap<>();
    final SessionHandOver handOver;
    final SessionCodec codec;

    private volatile @Nullable SlowRequests draining;
    private volatile boolean retired;

    BerthSessionHandler(
            String name, WebAppContext context, SessionHandOver handOver, @Nullable Duration attributeTime) {
        this.handOver = handOver;
        codec = new SessionCodec(name, context, attributeTime);
        setHttpOnly(true);
        setSameSite(HttpCookie.SameSite.LAX);
        setMaxInactiveInterval((int) TimeUnit.MINUTES.toSeconds(30));
        setSessionTrackingModes(getDefaultSessionTrackingModes());
    }

    /** An id in a URL ends up in logs, bookmarks and Referer headers, so an app has to ask for that. */
    @Override
    public final Set<SessionTrackingMode> getDefaultSessionTrackingModes() {
        return Set.of(SessionTrackingMode.COOKIE);
    }

    /**
     * Acquires the session from the cache, or else loads it. The caller holds the lock on its id and has evicted it
     * from every other generation.
     */
    abstract @Nullable LiveSession findAndAcquire(String id);

    /** Removes a session that has been marked as leaving from this generation's cache. */
    abstract void remove(LiveSession session, @Nullable SessionBatch batch);

    /** Evicts every session, also one that a request still uses. */
    abstract void evictAll();

    abstract boolean needsSweeping();

    /** The ids of the sessions that seem to have expired. */
    abstract List<String> findExpired(long now);

    /** Ends the sessions that have expired, and tells the app's listeners. */
    final void sweep() {
        try {
            // Asking for an expired session ends it.
            findExpired(System.currentTimeMillis()).forEach(id -> complete(getManagedSession(id)));
        } catch (SessionUnavailable ignored) {
            // The next sweep takes the rest.
        }
    }

    LiveSession create(SessionData data) {
        return new LiveSession(this, data);
    }

    @Override
    public int sessionCount() {
        return sessions.size();
    }

    @Override
    public void beforeSwitch() {
        handOver.serve(this);
    }

    final void startDraining() {
        draining = new SlowRequests();
    }

    /** Passes the sessions on to the serving generation, or else to disk, and tells no listener that they ended. */
    @Override
    public final void afterDrain() {
        retired = true;
        evictAll();
        unregister();
    }

    void unregister() {
        handOver.remove(this);
    }

    /** Waits while quick requests use this request's session here, and returns true once a slow one does. */
    @Override
    public final boolean keeps(Request request) {
        SlowRequests slowRequests = draining;
        if (slowRequests != null) {
            for (String id : requestedIds(request)) {
                for (var busy = sessions.get(id); busy != null && busy.getRequests() > 0; busy = sessions.get(id)) {
                    if (slowRequests.anyUses(busy)) {
                        return true;
                    }
                    SessionHandOver.pause();
                }
            }
        }
        return false;
    }

    /** Returns false if the session stays because a request is using it. */
    final boolean evictIfIdle(String id) {
        return evict(id, false, null);
    }

    final void requireNotRetired() {
        if (retired) {
            throw new SessionUnavailable("This version of the app has stopped. Please try again.");
        }
    }

    /** Returns null if the session is not in this generation's cache. */
    final @Nullable LiveSession acquireCached(String id) {
        try {
            LiveSession session =
                    sessions.containsKey(id) ? (LiveSession) getSessionCache().get(id) : null;
            if (session != null && session.leaving) {
                session.endRequest();
                return null;
            }
            return session;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Caches a session that has just been deserialised. If that races with {@link #afterDrain}, the session is evicted
     * again and the request fails with 503.
     */
    final LiveSession addAndAcquire(LiveSession session) {
        try (AutoLock ignored = session.lock()) {
            getSessionCache().add(session.getId(), session);
            codec.activate(session);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        if (retired) {
            evict(session.getId(), true, null);
            requireNotRetired();
        }
        return session;
    }

    @Nullable
    LiveSession acquire(String id) {
        return SessionIds.isWellFormed(id) ? handOver.transferTo(this, id) : null;
    }

    /** Replaces Jetty's method, which answers any failure with "no such session". */
    @Override
    public final @Nullable ManagedSession getManagedSession(String id) {
        LiveSession session = acquire(id);
        if (session != null && session.wasFoundExpired()) {
            expire(session);
            return null;
        }
        return session;
    }

    final void expire(ManagedSession session) {
        try {
            getContext().run(session::invalidate);
        } catch (IllegalStateException ignored) {
            // The app has just invalidated it.
        }
    }

    @Override
    protected RequestedSession resolveRequestedSessionId(Request request) {
        RequestedSession requested = super.resolveRequestedSessionId(request);
        SlowRequests slowRequests = draining;
        if (slowRequests != null && requested.session() != null) {
            slowRequests.add(request, requested.session());
        }
        return requested;
    }

    @Override
    public final void newSession(Request request, String requestedId, Consumer<ManagedSession> consumer) {
        requireNotRetired();
        super.newSession(request, requestedId, consumer);
    }

    /**
     * Disables Jetty's per-session timers, through which the server's scheduler would hold this generation's loader.
     */
    @Override
    public final long calculateInactivityTimeout(String id, long remaining, long maxInactive) {
        return -1;
    }

    @Override
    public final void doStart() throws Exception {
        setSessionCache(new BerthSessionCache(this));
        setSessionIdManager(new SessionIds(getServer(), this));
        super.doStart();
    }

    final boolean evict(String id, boolean evenIfBusy, @Nullable SessionBatch batch) {
        if (sessions.get(id) instanceof LiveSession session) {
            try (AutoLock ignored = session.lock()) {
                if (!session.isResident() || session.isInvalidOrInvalidating()) {
                    return true;
                }
                if (session.getRequests() > 0 && !evenIfBusy) {
                    return false;
                }
                session.leaving = true;
            }
            remove(session, batch);
        }
        return true;
    }

    /** Returns whether the session is still valid. From now on it throws where old code uses it. */
    final boolean detach(LiveSession session) {
        try (AutoLock ignored = session.lock()) {
            session.setResident(false);
            sessions.remove(session.getId(), session);
            return !session.isInvalidOrInvalidating();
        }
    }

    final List<String> requestedIds(Request request) {
        List<String> ids = new ArrayList<>();
        for (HttpCookie cookie : Request.getCookies(request)) {
            if (cookie.getName().equalsIgnoreCase(getSessionCookie())) {
                ids.add(cookie.getValue());
            }
        }
        String parameters = isUsingUriParameters() ? request.getHttpURI().getParam() : null;
        String prefix = getSessionIdPathParameterName() + "=";
        for (String parameter : parameters == null ? new String[0] : parameters.split(";", -1)) {
            if (parameter.startsWith(prefix)) {
                ids.add(parameter.substring(prefix.length()));
            }
        }
        return ids;
    }
}
