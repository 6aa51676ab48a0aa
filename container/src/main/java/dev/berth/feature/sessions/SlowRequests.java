package dev.berth.feature.sessions;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.session.ManagedSession;

/**
 * Tells whether a session in a draining generation is used by a slow request, such as a download or an event stream, or
 * only by quick ones that are worth waiting for.
 *
 * <p>A request is slow once it has run for 250 ms and for a quarter of the time since the switch. The threshold rises
 * so that a chain of overlapping requests cannot keep a session in the old generation: requests of one second each
 * count as slow at first, and no longer do four seconds after the switch.
 */
final class SlowRequests {
    private static final Duration MIN_SLOW_TIME = Duration.ofMillis(250);

    private final long switched = System.nanoTime();
    private final Map<Object, Use> sinceSwitch = new ConcurrentHashMap<>();

    private record Use(ManagedSession session, long began) {}

    void add(Request request, ManagedSession session) {
        Object key = new Object();
        sinceSwitch.put(key, new Use(session, System.nanoTime()));
        Request.addCompletionListener(request, failure -> sinceSwitch.remove(key));
    }

    boolean anyUses(ManagedSession session) {
        List<Use> uses = sinceSwitch.values().stream()
                .filter(use -> use.session().equals(session))
                .toList();
        long now = System.nanoTime();
        boolean anyPredatesSwitch = session.getRequests() > uses.size();
        long longest = anyPredatesSwitch
                ? now - switched
                : uses.stream().mapToLong(use -> now - use.began()).max().orElse(0);
        return longest > Math.max(MIN_SLOW_TIME.toNanos(), (now - switched) / 4);
    }
}
