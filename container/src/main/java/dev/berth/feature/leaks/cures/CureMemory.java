package dev.berth.feature.leaks.cures;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** What cures remember of a retired loader from one visit to the next, without holding it. */
final class CureMemory {
    /** A JVM-wide default that the generation once set, and the value from before that. */
    record Superseded(JvmDefault which, WeakReference<Object> value, WeakReference<@Nullable Object> earlier) {}

    final List<Superseded> superseded = new CopyOnWriteArrayList<>();
    private final List<WeakReference<Object>> handled = new CopyOnWriteArrayList<>();

    /** True only the first time, so that nothing is waited for or reported twice. */
    boolean markHandled(Object object) {
        return handled.stream().noneMatch(each -> each.refersTo(object)) && handled.add(new WeakReference<>(object));
    }
}
