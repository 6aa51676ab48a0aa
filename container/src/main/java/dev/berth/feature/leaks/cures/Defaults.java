package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.io.PrintStream;
import java.util.List;

/** Puts back the earlier value of each JVM-wide default that is still the generation's. */
final class Defaults implements Cure {
    private static final String ADVICE = "Leave JVM-wide defaults alone: every app in the process shares them.";

    @Override
    public void apply(CureContext context) throws ReflectiveOperationException {
        for (JvmDefault each : JvmDefault.ALL) {
            Object value = each.get();
            if (value != null && JvmDefault.isOwnedBy(context.scope, value)) {
                Object earlier = context.environment.defaults().earlier(each, context.scope);
                each.replace(value, earlier);
                context.memory.addSuperseded(each, value, earlier);
                context.report("restoring " + each, ADVICE);
                if (value instanceof PrintStream stream) {
                    stream.flush();
                }
            }
        }
    }

    /**
     * Whoever replaced the generation's default may delegate to it, as one wrapper of System.out does to the one before.
     * That reference gets the value that it would have had, had the generation already been gone.
     */
    @Override
    public boolean cut(CureContext context, ReferencePath path, HeapWalk walk) throws ReflectiveOperationException {
        for (CureMemory.Superseded superseded : context.memory.superseded) {
            List<ReferencePath.Link> links = path.links().stream()
                    .dropWhile(link -> !superseded.value().refersTo(link.held()))
                    .toList();
            if (!links.isEmpty() && bypass(superseded, links)) {
                context.report("bypassing its " + superseded.which() + " for those who still use it", ADVICE);
                return true;
            }
        }
        return false;
    }

    /** The innermost field comes first: inside the JDK's wrapper it is the generation's own, and serves all holders. */
    private static boolean bypass(CureMemory.Superseded superseded, List<ReferencePath.Link> links)
            throws ReflectiveOperationException {
        Object known = superseded.earlier().get();
        Object earlier = known == null ? superseded.which().originalValue() : known;
        // Null would break code that has already checked for it.
        return earlier != null
                && links.stream()
                        .filter(link -> link.accepts(earlier))
                        .reduce((outer, inner) -> inner)
                        .filter(link -> link.redirect(earlier))
                        .isPresent();
    }
}
