package dev.berth.core.deploy;

import dev.berth.core.config.Refusal;
import dev.berth.core.engine.OutOfHeap;
import dev.berth.core.verdict.Heap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Looks on while an app starts, and ends the wait where the start is no longer wanted or has exhausted the heap. */
final class StartWatch implements TimedCall.Watch {
    /** The start gets this long to fail by itself. Until then it would only take the reserve as well. */
    private static final long EXHAUSTED_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** An interrupt may hit a start in the middle of a migration, so one that is about to end is left to do so. */
    private static final long SUPERSEDED_NANOS = TimeUnit.SECONDS.toNanos(3);

    private static final long SHUTDOWN_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final BooleanSupplier shuttingDown;
    private final BooleanSupplier superseded;
    /** Made while there is room for it. */
    private final OutOfHeap outOfHeap = new OutOfHeap();

    private final long began = System.nanoTime();
    private long lastWithRoom = began;
    private long lastBeforeShutdown = began;

    /** A newer drop or command has taken its place. The version is not at fault. */
    static final class Cancelled extends Refusal {
        Cancelled() {
            super("Its start was cancelled, since a newer change has come.", "");
        }
    }

    StartWatch(BooleanSupplier shuttingDown, BooleanSupplier superseded) {
        this.shuttingDown = shuttingDown;
        this.superseded = superseded;
        Heap.keepReserve();
    }

    @Override
    public void check() throws Refusal {
        try {
            look();
        } catch (OutOfMemoryError e) {
            Heap.releaseReserve();
            throw outOfHeap;
        }
    }

    private void look() throws Refusal {
        long now = System.nanoTime();
        if (!Heap.isExhausted()) {
            lastWithRoom = now;
            Heap.keepReserve();
        } else if (now - lastWithRoom > EXHAUSTED_NANOS) {
            Heap.releaseReserve();
            throw outOfHeap;
        } else {
            return;
        }
        if (!shuttingDown.getAsBoolean()) {
            lastBeforeShutdown = now;
        } else if (now - lastBeforeShutdown > SHUTDOWN_NANOS) {
            throw new Refusal(Policy.STOPPING);
        }
        if (now - began > SUPERSEDED_NANOS && superseded.getAsBoolean()) {
            throw new Cancelled();
        }
    }
}
