package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.util.Optional;
import java.util.function.Function;
import java.util.logging.Level;

/**
 * Level.parse returns the oldest level of a name, so a new generation is handed the old one's subclass of Level. The
 * JDK keeps an equal plain Level for each such subclass, and this puts that in its place.
 */
final class LogLevels implements Cure {
    @Override
    public boolean cut(CureContext context, ReferencePath path, HeapWalk walk) throws ClassNotFoundException {
        if (!(path.end() instanceof Level level)) {
            return false;
        }
        Function<Object, Optional<Level>> copy = known -> Optional.of((Level) Jdk.require(known, "mirroredLevel"))
                .filter(plain -> plain.intValue() == level.intValue());
        Class<?> registry = Class.forName(Level.class.getName() + "$KnownLevel");
        if (Jdk.call(registry, "findByName", level.getName(), copy) instanceof Optional<?> found
                && found.orElse(null) instanceof Level plain
                && path.last(link -> HeapWalk.same(link.held(), level))
                        .filter(link -> link.accepts(plain) && link.redirect(plain))
                        .isPresent()) {
            context.report("replacing its log level " + plain.getName() + " with a plain one where others use it", "");
            return true;
        }
        return false;
    }
}
