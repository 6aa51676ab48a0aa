package dev.berth.sessions;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.session.ManagedSession;
import org.eclipse.jetty.session.SessionData;
import org.eclipse.jetty.session.SessionManager;
import org.jspecify.annotations.Nullable;

/** A session in one generation. */
class LiveSession extends ManagedSession {
    /** Attributes that this generation cannot read, and keeps for one that can. */
    final Map<String, PackedAttributes.Attribute> unread = new ConcurrentHashMap<>();

    LiveSession(SessionManager manager, SessionData data) {
        super(manager, data);
        setExtendedId(data.getId());
    }

    @Override
    public @Nullable Object setAttribute(String name, @Nullable Object value) {
        Object old = super.setAttribute(name, value);
        unread.remove(name);
        return old;
    }
}
