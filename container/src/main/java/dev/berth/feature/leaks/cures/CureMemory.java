package dev.berth.feature.leaks.cures;

import dev.berth.core.verdict.AppliedCure;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/** What cures remember of a retired loader from one pass to the next, without holding it strongly. */
final class CureMemory {
    /** A value that the app once gave a JVM-wide default, and the value that the default had before. */
    record Superseded(JvmDefault which, WeakReference<Object> value, WeakReference<@Nullable Object> earlier) {}

    final Set<AppliedCure> applied = new CopyOnWriteArraySet<>();
    final List<Superseded> superseded = new CopyOnWriteArrayList<>();
    private final List<WeakReference<Object>> handled = new CopyOnWriteArrayList<>();

    void addSuperseded(JvmDefault which, Object value, @Nullable Object earlier) {
        superseded.add(new Superseded(which, new WeakReference<>(value), new WeakReference<>(earlier)));
    }

    /** Returns true only the first time for an object, so that nothing is waited for or reported twice. */
    boolean markHandled(Object object) {
        return handled.stream().noneMatch(each -> each.refersTo(object)) && handled.add(new WeakReference<>(object));
    }
}
