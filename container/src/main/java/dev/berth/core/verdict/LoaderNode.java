package dev.berth.core.verdict;

import java.util.List;

/**
 * A loader that has not unloaded, with those below it. The API answers with this record as it is.
 *
 * @param state "starting", "serving" or "draining", or the verdict once it is retired
 */
public record LoaderNode(String name, String state, int classes, List<String> classPath, List<LoaderNode> children) {
    public boolean isDraining() {
        return state.equalsIgnoreCase(TrackedLoader.State.DRAINING.name());
    }

    /** Whether it no longer serves, and has no verdict yet. */
    public boolean isLeaving() {
        return isDraining() || state.equals(Verdict.PENDING.toString());
    }
}
