package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.FieldSlot;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A ClassValue stores each value in the class that it was computed for. So a value of the app's for String.class leaks,
 * since the JDK's classes are never unloaded.
 */
final class ClassValues implements Cure {
    private static final List<Class<?>> PRIMITIVES = List.of(
            boolean.class,
            byte.class,
            char.class,
            short.class,
            int.class,
            long.class,
            float.class,
            double.class,
            void.class);

    @Override
    public void apply(CureContext context) {
        List<Class<?>> classes = new ArrayList<>(PRIMITIVES);
        classes.addAll(HeapWalk.classesOf(List.of()));
        Set<String> names = new TreeSet<>();
        FieldSlot slot = Jdk.slot(Object.class, "classValueMap");
        for (Class<?> type : classes) {
            if (Jdk.read(type, slot) instanceof Map<?, ?> map) {
                purge(map, entry -> holdsOwn(context, entry), names);
            }
        }
        report(context, names);
    }

    /**
     * Covers the classes that apply does not search: those of lib/, and those that no loader lists. It also removes a
     * value on the path that the JDK itself has computed, since that only caches and will compute it again.
     */
    @Override
    public boolean cut(CureContext context, ReferencePath path, HeapWalk walk) {
        Set<String> names = new TreeSet<>();
        Predicate<Object> isStale = entry -> holdsOwn(context, entry)
                || (path.objects().stream().anyMatch(each -> HeapWalk.same(each, entry)) && isOfJdk(entry));
        path.last(link -> link.is(Class.class, "classValueMap"))
                .ifPresent(link -> purge((Map<?, ?>) link.held(), isStale, names));
        report(context, names);
        return !names.isEmpty();
    }

    private static void report(CureContext context, Set<String> names) {
        context.report("removing", "ClassValue value", names, " from other loaders' classes", "");
    }

    /** The JDK locks on the map itself, and keeps the same entries in a cache array, which must be purged too. */
    private static void purge(Map<?, ?> map, Predicate<Object> isStale, Set<String> names) {
        synchronized (map) {
            map.values()
                    .removeIf(entry -> isStale.test(entry) && names.add(DisplayNames.of(Jdk.require(entry, "value"))));
            Object[] cache = (Object[]) Jdk.require(map, "cacheArray");
            for (int i = 0; i < cache.length; i++) {
                if (cache[i] != null && isStale.test(cache[i])) {
                    cache[i] = Jdk.require(cache[i].getClass(), "DEAD_ENTRY");
                }
            }
        }
    }

    /**
     * Whether the value is the app's, or leads to the app's objects and is stored under a ClassValue that is the app's
     * or has been collected. Anyone else's ClassValue may keep state that all apps share.
     */
    private static boolean holdsOwn(CureContext context, Object entry) {
        Object value = Jdk.has(entry, "value") ? Jdk.get(entry, "value") : null;
        if (value == null || context.scope.owns(value)) {
            return value != null;
        }
        Object classValue = classValueOf(entry);
        return (classValue == null || context.scope.owns(classValue)) && context.scope.isReachableFrom(value);
    }

    private static boolean isOfJdk(Object entry) {
        Object classValue = classValueOf(entry);
        return Jdk.has(entry, "value") && (classValue == null || Jdk.defines(classValue.getClass()));
    }

    /** Null where it has been collected. */
    private static @Nullable Object classValueOf(Object entry) {
        Object reference = entry instanceof Reference ? entry : Jdk.require(entry, "version");
        Object version = Jdk.get(reference, "referent");
        return version == null ? null : Jdk.get(version, "classValue");
    }
}
