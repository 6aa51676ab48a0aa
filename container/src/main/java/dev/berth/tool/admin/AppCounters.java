package dev.berth.tool.admin;

import dev.berth.core.deploy.Event;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/**
 * Counts each app's requests and deployments without locking. It uses no Prometheus classes, so those are not loaded
 * until the first scrape.
 */
final class AppCounters {
    /** The latency buckets' upper bounds, in seconds. */
    static final double[] BUCKET_BOUNDS = {
        0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, Double.POSITIVE_INFINITY
    };

    private final Map<String, Counts> apps = new ConcurrentHashMap<>();

    static final class Counts {
        /** For 1xx to 5xx. */
        final LongAdder[] byStatus = adders(5);

        final LongAdder[] byLatency = adders(BUCKET_BOUNDS.length);
        final LongAdder micros = new LongAdder();
        final LongAdder served = new LongAdder();
        final LongAdder refused = new LongAdder();
    }

    void recordRequest(String app, int status, long nanos) {
        Counts counts = of(app);
        int bucket = 0;
        while (nanos > BUCKET_BOUNDS[bucket] * 1e9) {
            bucket++;
        }
        counts.byLatency[bucket].increment();
        counts.byStatus[Math.max(1, Math.min(5, status / 100)) - 1].increment();
        counts.micros.add(nanos / 1000);
    }

    void recordEvent(Event event) {
        if (event.kind() == Event.Kind.UNDEPLOYED) {
            apps.remove(event.app());
        } else if (event.kind() != Event.Kind.STOPPED) {
            Counts counts = of(event.app());
            (event.kind() == Event.Kind.SERVING ? counts.served : counts.refused).increment();
        }
    }

    Counts of(String app) {
        Counts counts = apps.get(app);
        return counts != null ? counts : apps.computeIfAbsent(app, name -> new Counts());
    }

    private static LongAdder[] adders(int count) {
        LongAdder[] adders = new LongAdder[count];
        Arrays.setAll(adders, index -> new LongAdder());
        return adders;
    }
}
