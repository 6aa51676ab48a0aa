package dev.berth.core.verdict;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a retired loader, as text and numbers. The API answers with this record as it is.
 *
 * @param name such as {@code shop#3}
 * @param app {@code shared} for the loader of lib/
 * @param served false for a generation that was refused or cancelled
 * @param holder this and the rest are as in {@link Chain}, and empty unless the loader is retained
 */
public record RetiredLoader(
        String name,
        String app,
        int generation,
        boolean served,
        Verdict verdict,
        int classes,
        List<AppliedCure> cures,
        String holder,
        List<String> chain,
        @Nullable Integer culprit,
        String advice) {

    /** The chain, with {@link Chain#MARK} behind the culprit. */
    public List<String> markedChain() {
        List<String> lines = new ArrayList<>(chain);
        if (culprit != null) {
            lines.set(culprit, lines.get(culprit) + Chain.MARK);
        }
        return lines;
    }
}
