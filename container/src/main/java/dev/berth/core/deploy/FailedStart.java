package dev.berth.core.deploy;

import dev.berth.core.config.Refusal;
import dev.berth.core.engine.StartFailure;
import org.jspecify.annotations.Nullable;

/** A version that got a generation, and was refused before its switch. */
final class FailedStart extends Refusal {
    final int generation;
    final transient Version version;

    /** A {@link StartFailure} where the app threw, {@link TimedCall.Overdue} where it hung, or any other refusal. */
    final Refusal reason;

    /** What it was denied that another generation held, such as "a file lock". */
    final @Nullable String clash;

    /** Whether it was to start while other generations ran. */
    final boolean overlapped;

    FailedStart(int generation, Version version, Refusal reason, @Nullable String clash, boolean overlapped) {
        super(reason.problem());
        this.generation = generation;
        this.version = version;
        this.reason = reason;
        this.clash = clash;
        this.overlapped = overlapped;
    }

    boolean isCancelled() {
        return reason instanceof StartWatch.Cancelled;
    }
}
