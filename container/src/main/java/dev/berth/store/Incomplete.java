package dev.berth.store;

import dev.berth.problem.Refusal;

/** A WAR is not whole, or its checksums disagree. It may still be being written. */
public final class Incomplete extends Refusal {
    Incomplete(String war, String reason) {
        super(war + " is not a whole WAR: " + reason + ".", "Copy or build it again.");
    }
}
