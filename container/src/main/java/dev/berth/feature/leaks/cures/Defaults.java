package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.io.PrintStream;
import java.util.List;

/** Restores the earlier value of each JVM-wide default, such as System.out, that still has the app's value. */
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
     * Code that replaced the app's default may still delegate to it. For example, shop#1 wraps System.out, and then
     * blog#1 wraps shop#1's stream. This points blog#1's reference at the stream from before shop#1.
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

    /**
     * Redirects the innermost field that can take the earlier value. If the app's value is a JDK wrapper, such as a
     * PrintStream around its own stream, the field inside that wrapper mends the leak for all who hold it.
     */
    private static boolean bypass(CureMemory.Superseded superseded, List<ReferencePath.Link> links)
            throws ReflectiveOperationException {
        Object known = superseded.earlier().get();
        Object earlier = known == null ? superseded.which().originalValue() : known;
        // Never write null: the holder may have checked for it already, and would then fail.
        return earlier != null
                && links.stream()
                        .filter(link -> link.accepts(earlier))
                        .reduce((outer, inner) -> inner)
                        .filter(link -> link.redirect(earlier))
                        .isPresent();
    }
}
