package dev.berth.feature.sessions;

import org.eclipse.jetty.session.DefaultSessionCache;
import org.eclipse.jetty.session.ManagedSession;
import org.eclipse.jetty.session.NullSessionDataStore;
import org.eclipse.jetty.session.SessionData;

/** Jetty's cache over a keeper's sessions. It loads and stores nothing, since it would hide every failure to. */
final class BerthSessionCache extends DefaultSessionCache {
    private final BerthSessionHandler keeper;

    BerthSessionCache(BerthSessionHandler keeper) {
        super(keeper, keeper.sessions);
        this.keeper = keeper;
        setSessionDataStore(new NullSessionDataStore());
    }

    @Override
    public ManagedSession newSession(SessionData data) {
        return keeper.create(data);
    }

    @Override
    public void commit(ManagedSession session) {}

    /** Unlike Jetty's method, this never puts back a session that has left. */
    @Override
    public void release(ManagedSession session) {
        if (session instanceof LiveSession live) {
            live.leave();
        }
    }
}
