package dev.berth.feature.releases;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** Counts one generation's requests, and tells the latest ones apart. Only {@link #count} is for any thread. */
final class RequestWindow {
    private static final long MINUTE = TimeUnit.MINUTES.toNanos(1);
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final int FEWEST_REQUESTS = 200;

    private final LongAdder requests = new LongAdder();
    private final LongAdder errors = new LongAdder();
    /** Totals at earlier moments, oldest first. */
    private final List<Sample> samples = new ArrayList<>();

    private record Sample(long nanos, Counts total) {}

    RequestWindow(long nanos) {
        samples.add(new Sample(nanos, Counts.NONE));
    }

    void count(boolean isError) {
        requests.increment();
        if (isError) {
            errors.increment();
        }
    }

    Counts total() {
        // In this order, errors never exceed requests.
        long failed = errors.sum();
        return new Counts(requests.sum(), failed);
    }

    /** Call this about once a second. */
    void sample(long nanos) {
        Counts total = total();
        Sample last = samples.get(samples.size() - 1);
        if (nanos - last.nanos() >= SECOND / 2 && !total.equals(last.total())) {
            samples.add(new Sample(nanos, total));
        }
        while (samples.size() > 1
                && nanos - samples.get(1).nanos() >= MINUTE
                && total.minus(samples.get(1).total()).requests() >= FEWEST_REQUESTS) {
            samples.remove(0);
        }
    }

    /** The last minute's requests, or more where those are too few to judge by. */
    Counts latest() {
        return total().minus(samples.get(0).total());
    }

    Counts lastMinute(long nanos) {
        Counts before = samples.get(0).total();
        for (Sample sample : samples) {
            if (nanos - sample.nanos() >= MINUTE) {
                before = sample.total();
            }
        }
        return total().minus(before);
    }
}
