package dev.berth.core.deploy;

import dev.berth.core.config.Refusal;
import dev.berth.core.engine.StartFailure;

/** A version that got a generation, and was refused before its switch. */
final class FailedStart extends Refusal {
    final int generation;
    final transient Version version;

    /** A {@link StartFailure} where the app threw, {@link TimedCall.Overdue} where it hung, or any other refusal. */
    final Refusal reason;

    FailedStart(int generation, Version version, Refusal reason) {
        super(reason.problem());
        this.generation = generation;
        this.version = version;
        this.reason = reason;
    }

    /** Whether it failed on something that only one generation can have, such as a port. */
    boolean isClash() {
        return reason instanceof StartFailure failure && failure.clash();
    }
}
