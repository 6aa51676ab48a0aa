package dev.berth.core.verdict;

import java.util.List;

/**
 * What is known of a retired loader, as text and numbers.
 *
 * @param app {@code shared} for the loader of lib/
 * @param parent the name of the loader above it
 * @param classPath as URLs; empty once it has unloaded
 * @param chain from a root to the loader, one reference a line; empty unless the loader is retained
 * @param culprit the index in the chain of the likely culprit, or -1. That line also ends in {@link #MARK}.
 * @param holder completes "shop#3 retained: ...", such as {@code static field com.acme.Cache.ALL holds it}
 * @param advice what to do about the chain
 */
public record Retired(
        String app,
        int generation,
        String parent,
        Verdict verdict,
        int classes,
        List<String> classPath,
        List<AppliedCure> cures,
        List<String> chain,
        int culprit,
        String holder,
        String advice) {
    public static final String MARK = "   <-- likely culprit";

    /** {@code shop#3}. */
    public String name() {
        return app + "#" + generation;
    }
}
