package dev.berth.core.snapshot;

import dev.berth.core.config.Refusal;

/** A WAR is not whole, or its checksums disagree. It may still be being written. */
public final class IncompleteWar extends Refusal {
    IncompleteWar(String war, String reason) {
        super(war + " is not a whole WAR: " + reason + ".", "Copy or build it again.");
    }
}
