package dev.berth.feature.sessions;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.session.ManagedSession;

/**
 * Tells whether a session in a draining generation is held by a slow request, such as a download or an event stream,
 * or only by quick ones that are worth waiting for. Slow means a quarter of the time since the switch: the bar rises,
 * so that overlapping requests of any length let the session go in the end.
 */
final class SlowRequests {
    private static final Duration NEVER_SLOW = Duration.ofMillis(250);

    private final long switched = System.nanoTime();
    private final Map<Object, Use> sinceSwitch = new ConcurrentHashMap<>();

    private record Use(ManagedSession session, long began) {}

    void add(Request request, ManagedSession session) {
        Object key = new Object();
        sinceSwitch.put(key, new Use(session, System.nanoTime()));
        Request.addCompletionListener(request, failure -> sinceSwitch.remove(key));
    }

    boolean hold(ManagedSession session) {
        List<Use> uses = sinceSwitch.values().stream()
                .filter(use -> use.session().equals(session))
                .toList();
        long now = System.nanoTime();
        long longest = session.getRequests() > uses.size()
                ? now - switched
                : uses.stream().mapToLong(use -> now - use.began()).max().orElse(0);
        return longest > Math.max(NEVER_SLOW.toNanos(), (now - switched) / 4);
    }
}
