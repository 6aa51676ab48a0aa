package dev.berth.feature.sessions;

import jakarta.servlet.SessionTrackingMode;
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

/** The session handler of one generation. A subclass says where sessions come from and go to. */
abstract class BerthSessionHandler extends SessionHandler {
    final ConcurrentMap<String, ManagedSession> sessions = new ConcurrentHashMap<>();
    final SessionHandOver generations;
    final SessionCodec codec;

    private volatile @Nullable SlowRequests draining;
    private volatile boolean retired;

    BerthSessionHandler(String name, WebAppContext context, SessionHandOver generations) {
        this.generations = generations;
        codec = new SessionCodec(name, context);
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

    /** The session, entered for one request. No other generation has it, and no other request is claiming it. */
    abstract @Nullable LiveSession find(String id);

    /** The session is about to leave this generation. */
    abstract void putAway(LiveSession session);

    abstract boolean needsSweeping();

    /** Ends the sessions that have expired, and tells the app's listeners. */
    abstract void sweep();

    LiveSession create(SessionData data) {
        return new LiveSession(this, data);
    }

    int count() {
        return sessions.size();
    }

    void serving() {
        generations.serve(this);
    }

    final void superseded() {
        draining = new SlowRequests();
    }

    final void retire() {
        retired = true;
        sessions.keySet().forEach(id -> evict(id, true));
        leave();
    }

    void leave() {
        generations.remove(this);
    }

    final boolean keeps(Request request) {
        SlowRequests slow = draining;
        if (slow != null) {
            for (String id : requestedIds(request)) {
                for (var busy = sessions.get(id); busy != null && busy.getRequests() > 0; busy = sessions.get(id)) {
                    if (slow.hold(busy)) {
                        return true;
                    }
                    SessionHandOver.pause();
                }
            }
        }
        return false;
    }

    /** Returns false while a request is using the session here. */
    final boolean letGo(String id) {
        return evict(id, false);
    }

    final void requireOpen() {
        if (retired) {
            throw new SessionUnavailable("This version of the app has stopped. Please try again.");
        }
    }

    /** The session if it is here, entered for one request. */
    final @Nullable LiveSession enter(String id) {
        try {
            return sessions.containsKey(id) ? (LiveSession) getSessionCache().get(id) : null;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** Takes in a session that has just been unpacked, entered for one request. */
    final LiveSession adopt(LiveSession session) {
        try (AutoLock ignored = session.lock()) {
            getSessionCache().add(session.getId(), session);
            codec.activate(session);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        if (retired) {
            evict(session.getId(), true);
            requireOpen();
        }
        return session;
    }

    @Nullable
    LiveSession resolve(String id) {
        return SessionIds.isPossible(id) ? generations.claim(this, id) : null;
    }

    /** Replaces Jetty's method, which answers any failure with "no such session". */
    @Override
    public final @Nullable ManagedSession getManagedSession(String id) {
        LiveSession session = resolve(id);
        if (session != null && session.hasLapsed()) {
            expire(session);
            return null;
        }
        return session;
    }

    final void expire(ManagedSession session) {
        try {
            getContext().run(session::invalidate);
        } catch (IllegalStateException ignored) {
            // The app has just ended it.
        }
    }

    @Override
    protected RequestedSession resolveRequestedSessionId(Request request) {
        RequestedSession requested = super.resolveRequestedSessionId(request);
        SlowRequests slow = draining;
        if (slow != null && requested.session() != null) {
            slow.add(request, requested.session());
        }
        return requested;
    }

    @Override
    public final void newSession(Request request, String requestedId, Consumer<ManagedSession> consumer) {
        requireOpen();
        super.newSession(request, requestedId, consumer);
    }

    /** No session gets a timer, which would tie the server's scheduler to this generation. */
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

    private boolean evict(String id, boolean evenIfBusy) {
        if (sessions.get(id) instanceof LiveSession session) {
            try (AutoLock ignored = session.lock()) {
                if (session.isResident() && !session.isInvalidOrInvalidating()) {
                    if (session.getRequests() > 0 && !evenIfBusy) {
                        return false;
                    }
                    putAway(session);
                    session.setResident(false);
                    sessions.remove(session.getId(), session);
                }
            }
        }
        return true;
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
