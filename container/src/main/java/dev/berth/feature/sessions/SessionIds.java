package dev.berth.feature.sessions;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.session.DefaultSessionIdManager;
import org.eclipse.jetty.session.SessionManager;
import org.jspecify.annotations.Nullable;

/**
 * The ids of one generation's sessions. Jetty's own manager spans the server: it searches every app at each logout,
 * and lets apps share an id and so end each other's sessions.
 */
final class SessionIds extends DefaultSessionIdManager {
    private static final Pattern FORMAT = Pattern.compile("[0-9A-F]{32}");

    private final SessionManager manager;

    SessionIds(Server server, SessionManager manager) {
        super(server);
        this.manager = manager;
        setWorkerName("");
    }

    static boolean isWellFormed(String id) {
        return FORMAT.matcher(id).matches();
    }

    @Override
    public String newSessionId(Request request, @Nullable String requestedId, long created) {
        return newSessionId(created);
    }

    @Override
    public String newSessionId(long ignored) {
        byte[] bytes = new byte[16];
        LazyRandom.INSTANCE.nextBytes(bytes);
        return HexFormat.of().withUpperCase().formatHex(bytes);
    }

    @Override
    public Set<SessionManager> getSessionManagers() {
        return Set.of(manager);
    }

    /** Skips Jetty's HouseKeeper, because {@link SessionsFeature} schedules the expiry of sessions. */
    @Override
    protected void doStart() {}

    @Override
    protected void doStop() {}

    private static final class LazyRandom {
        static final SecureRandom INSTANCE = new SecureRandom();
    }
}
