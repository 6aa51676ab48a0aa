package dev.berth.feature.sessions;

import org.eclipse.jetty.session.DefaultSessionCache;
import org.eclipse.jetty.session.ManagedSession;
import org.eclipse.jetty.session.NullSessionDataStore;
import org.eclipse.jetty.session.SessionData;

/**
 * Jetty's session cache, over the map of one {@link BerthSessionHandler}. The handler does all loading and storing,
 * because Jetty would only log a failure there and let the request continue.
 */
final class BerthSessionCache extends DefaultSessionCache {
    private final BerthSessionHandler handler;

    BerthSessionCache(BerthSessionHandler handler) {
        super(handler, handler.sessions);
        this.handler = handler;
        setSessionDataStore(new NullSessionDataStore());
    }

    @Override
    public ManagedSession newSession(SessionData data) {
        return handler.create(data);
    }

    @Override
    public void commit(ManagedSession session) {}

    /** Unlike Jetty's method, this never puts an evicted session back into the cache. */
    @Override
    public void release(ManagedSession session) {
        if (session instanceof LiveSession live) {
            live.endRequest();
        }
    }
}
