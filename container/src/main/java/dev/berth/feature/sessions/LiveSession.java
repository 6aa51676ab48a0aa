package dev.berth.feature.sessions;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.session.ManagedSession;
import org.eclipse.jetty.session.SessionData;
import org.eclipse.jetty.session.SessionManager;
import org.jspecify.annotations.Nullable;

/** A session in one generation. */
class LiveSession extends ManagedSession {
    /** Attributes that this generation cannot read, and keeps for one that can. */
    final Map<String, SerializedAttributes.Attribute> unreadable = new ConcurrentHashMap<>();

    private volatile boolean lapsed;

    LiveSession(SessionManager manager, SessionData data) {
        super(manager, data);
        setExtendedId(data.getId());
    }

    /** Whether a request found it idle and expired. One that is in use does not expire. */
    boolean hasLapsed() {
        return lapsed;
    }

    /** Jetty calls this under the session's lock, so two requests that arrive together cannot revive it. */
    @Override
    protected void use() {
        if (getRequests() <= 0 && isExpiredAt(System.currentTimeMillis())) {
            lapsed = true;
        }
        super.use();
    }

    /** Ends one request's use. */
    void leave() {
        super.release();
    }

    /** Only HttpSession.Accessor still calls this, and never calls use, so it would make a busy session look idle. */
    @Override
    public void release() {}

    @Override
    public @Nullable Object setAttribute(String name, @Nullable Object value) {
        Object old = super.setAttribute(name, value);
        unreadable.remove(name);
        return old;
    }
}
