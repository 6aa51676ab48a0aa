package dev.berth.feature.sessions;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.session.ManagedSession;
import org.eclipse.jetty.session.SessionData;
import org.eclipse.jetty.session.SessionManager;
import org.jspecify.annotations.Nullable;

/** A session whose attributes are objects of one generation's classes. */
class LiveSession extends ManagedSession {
    /** Attributes that this generation cannot deserialise, kept as bytes for a generation that can. */
    final Map<String, SerializedAttributes.Attribute> unreadable = new ConcurrentHashMap<>();

    /** What those bytes may refer to. */
    volatile @Nullable SharedObjects sharedOfUnreadable;

    /** Set under its lock once its eviction has begun. No request may acquire it after that. */
    volatile boolean leaving;

    private volatile boolean foundExpired;
    private final AtomicLong uses = new AtomicLong();

    LiveSession(SessionManager manager, SessionData data) {
        super(manager, data);
        setExtendedId(data.getId());
    }

    /** Whether it was idle and past its time-out when a request acquired it. A session in use does not expire. */
    boolean wasFoundExpired() {
        return foundExpired;
    }

    /** Jetty calls this under the session's lock, so two requests that arrive together cannot revive it. */
    @Override
    protected void use() {
        if (getRequests() <= 0 && isExpiredAt(System.currentTimeMillis())) {
            foundExpired = true;
        }
        uses.incrementAndGet();
        super.use();
    }

    /** How many requests have acquired it. */
    long uses() {
        return uses.get();
    }

    void endRequest() {
        super.release();
    }

    /**
     * Only HttpSession.Accessor calls this, since the cache calls {@link #endRequest}. The accessor never calls {@link
     * #use}, so decrementing the request count here would make a busy session look idle.
     */
    @Override
    public void release() {}

    @Override
    public @Nullable Object setAttribute(String name, @Nullable Object value) {
        Object old = super.setAttribute(name, value);
        unreadable.remove(name);
        return old;
    }
}
