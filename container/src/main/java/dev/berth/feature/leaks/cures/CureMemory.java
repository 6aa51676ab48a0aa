package dev.berth.feature.leaks.cures;

import dev.berth.core.verdict.AppliedCure;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What cures remember of a retired loader from one pass to the next, without holding it strongly. */
final class CureMemory {
    /** A value that the app once gave a JVM-wide default, and the value that the default had before. */
    record Superseded(JvmDefault which, WeakReference<Object> value, WeakReference<@Nullable Object> earlier) {}

    /** Each gives what one cure has achieved by now, if anything. */
    final List<Supplier<Optional<AppliedCure>>> applied = new CopyOnWriteArrayList<>();

    private final Set<AppliedCure> reported = ConcurrentHashMap.newKeySet();
    volatile boolean hasHadAPass;
    final List<Superseded> superseded = new CopyOnWriteArrayList<>();
    private final List<WeakReference<Object>> handled = new CopyOnWriteArrayList<>();

    void add(AppliedCure cure) {
        if (reported.add(cure)) {
            applied.add(() -> Optional.of(cure));
        }
    }

    void addSuperseded(JvmDefault which, Object value, @Nullable Object earlier) {
        superseded.add(new Superseded(which, new WeakReference<>(value), new WeakReference<>(earlier)));
    }

    /** Returns true only the first time for an object, so that nothing is waited for or reported twice. */
    boolean markHandled(Object object) {
        return handled.stream().noneMatch(each -> each.refersTo(object)) && handled.add(new WeakReference<>(object));
    }
}
