package dev.berth.core.verdict;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The references from a GC root to a retired loader, as text.
 *
 * @param lines one reference a line; empty where none was found
 * @param culprit the index of the line that is most likely to blame
 * @param holder completes "shop#3 retained: ...", such as {@code static field com.acme.Cache.ALL holds it}
 */
public record Chain(Kind kind, List<String> lines, @Nullable Integer culprit, String holder, String advice) {
    /** Follows the culprit's line wherever people read a chain. */
    public static final String MARK = "   <-- likely culprit";

    static final Chain NONE = new Chain(Kind.NOT_FOUND, List.of(), null, "", "");

    public enum Kind {
        /** A running thread, or a field of lib/ or of an app. It will not let go by itself. */
        LASTING,
        /** Something in the JDK or in Berth, such as a timeout that has yet to pass. */
        MAY_END,
        /** Cures have just cut every chain that was found, which may uncover another. */
        CUT,
        NOT_FOUND
    }

    public static Chain missing(Kind kind, String reason) {
        return new Chain(
                kind,
                List.of(),
                null,
                "it survived a full collection, and no chain was found",
                reason
                        + " Take a heap dump with jcmd PID GC.heap_dump FILE, and look for the loader's path to a root.");
    }

    boolean isFound() {
        return !lines.isEmpty();
    }
}
