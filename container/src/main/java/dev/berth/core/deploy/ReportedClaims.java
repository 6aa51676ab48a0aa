package dev.berth.core.deploy;

import dev.berth.core.extension.ClaimListener;
import org.jspecify.annotations.Nullable;

/** What the features have reported of one generation's claims. It is text only, and outlives the generation. */
final class ReportedClaims implements ClaimListener {
    private final Runnable onClash;
    private volatile @Nullable String clash;
    private volatile boolean heldUntilUnloaded;

    ReportedClaims(Runnable onClash) {
        this.onClash = onClash;
    }

    @Override
    public void clashed(String what) {
        if (clash == null) {
            clash = what;
            onClash.run();
        }
    }

    @Override
    public void heldUntilUnloaded() {
        heldUntilUnloaded = true;
    }

    /** The first thing that the generation was denied. */
    @Nullable
    String clash() {
        return clash;
    }

    void forgetClash() {
        clash = null;
    }

    boolean isHeldUntilUnloaded() {
        return heldUntilUnloaded;
    }
}
