package dev.berth.tool.admin;

import dev.berth.core.deploy.Event;
import dev.berth.core.verdict.Metaspace;
import dev.berth.tool.admin.Reports.Deployment;
import dev.berth.tool.admin.Reports.Sample;
import dev.berth.tool.admin.Reports.Timeline;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import org.eclipse.jetty.util.thread.Scheduler;

/** Metaspace, loaded classes and deployments over the last hour, for the page's chart. */
final class ChartHistory {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final int MAX_SAMPLES = 1800;
    private static final int MAX_DEPLOYMENTS = 500;

    private final Deque<Sample> samples = new ArrayDeque<>();
    private final Deque<Deployment> deployments = new ArrayDeque<>();
    private long lastTimestamp;

    /** The first sample is delayed by one interval too, so that the JMX classes are not loaded during start-up. */
    void startSampling(Scheduler scheduler) {
        scheduler.schedule(
                () -> {
                    startSampling(scheduler);
                    sample();
                },
                INTERVAL);
    }

    synchronized void add(Event event) {
        if (deployments.size() == MAX_DEPLOYMENTS) {
            deployments.removeFirst();
        }
        deployments.add(new Deployment(
                nextTimestamp(),
                event.app(),
                event.generation(),
                event.kind().name().toLowerCase(Locale.ROOT),
                event.millis()));
    }

    synchronized Timeline since(String time) throws Rejection {
        if (!time.matches("\\d{0,18}")) {
            throw new Rejection(400, "The parameter since must be milliseconds since 1970.", "");
        }
        if (samples.isEmpty()) {
            sample();
        }
        long since = Long.parseLong("0" + time);
        long limit = Metaspace.usage().getMax();
        return new Timeline(
                nextTimestamp(),
                limit < 0 ? null : limit,
                samples.stream().filter(each -> each.time() > since).toList(),
                deployments.stream().filter(each -> each.time() > since).toList());
    }

    private synchronized void sample() {
        if (samples.size() == MAX_SAMPLES) {
            samples.removeFirst();
        }
        int classes = ManagementFactory.getClassLoadingMXBean().getLoadedClassCount();
        samples.add(new Sample(nextTimestamp(), Metaspace.usage().getUsed(), classes));
    }

    /** Returns a strictly increasing time, so a client that asks for entries after the last one it saw misses none. */
    private long nextTimestamp() {
        lastTimestamp = Math.max(lastTimestamp + 1, System.currentTimeMillis());
        return lastTimestamp;
    }
}
