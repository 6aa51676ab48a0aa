package dev.berth.core.verdict;

import dev.berth.core.config.Log;
import dev.berth.core.config.Words;
import java.util.List;
import java.util.stream.Stream;

/** How a verdict reads in the log. */
final class VerdictLog {
    private VerdictLog() {}

    /** @param retainedBefore a chain that one of these has shown is not logged again */
    static void write(RetiredLoader loader, boolean wasRetained, List<RetiredLoader> retainedBefore) {
        List<String> actions = loader.cures().stream().map(AppliedCure::action).toList();
        String summary = Words.count(loader.classes(), "class")
                + (actions.isEmpty() ? "" : ", after " + String.join("; ", actions));
        Stream<String> advice = loader.cures().stream().map(AppliedCure::advice).distinct();
        if (loader.verdict() == Verdict.UNLOADED) {
            String late = wasRetained ? "; what held it has let go" : "";
            Log.info(loader.name() + " unloaded: " + summary + late, advice.toArray(String[]::new));
        } else {
            Log.warn(
                    loader.name() + " retained: " + loader.holder() + "; " + summary,
                    Stream.concat(chainOf(loader, retainedBefore), advice).toArray(String[]::new));
            Metaspace.warnIfShort(
                    Stream.concat(retainedBefore.stream(), Stream.of(loader)).toList());
        }
    }

    private static Stream<String> chainOf(RetiredLoader loader, List<RetiredLoader> earlier) {
        return earlier.stream()
                .filter(other ->
                        !loader.chain().isEmpty() && other.markedChain().equals(loader.markedChain()))
                .findFirst()
                .map(same -> Stream.of("The chain is the same as that of " + same.name() + "."))
                .orElseGet(() -> Stream.concat(loader.markedChain().stream(), Stream.of(loader.advice())));
    }
}
