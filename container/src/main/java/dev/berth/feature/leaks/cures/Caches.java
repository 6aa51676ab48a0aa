package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LoaderScope;
import dev.berth.feature.leaks.heap.NearbyObjects;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.lang.ref.Reference;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Hashtable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * Evicts the app's entries from caches outside it. That is safe because an entry whose key is a retired class can never
 * be looked up again, and a caching library may evict any entry. Other maps are someone's data, and stay as they are;
 * so does a map that is not thread-safe, since nothing tells which lock guards it.
 */
final class Caches implements Cure {
    @Override
    public boolean cut(CureContext context, ReferencePath path, HeapWalk walk) {
        // Outermost first, since a library's map may be built around one of the JDK's.
        for (Object each : path.objects().subList(0, path.objects().size() - 1)) {
            if (evictWeak(context.scope, each)
                    || (each instanceof Map<?, ?> map && isThreadSafe(map) && evict(context, map))) {
                context.report("evicting the app's entries from a cache of " + DisplayNames.of(path.root()), "");
                return true;
            }
        }
        return false;
    }

    private static boolean isThreadSafe(Map<?, ?> map) {
        return map instanceof ConcurrentMap
                || map instanceof Hashtable
                || DisplayNames.of(map).startsWith("java.util.Collections$Synchronized");
    }

    private static boolean evict(CureContext context, Map<?, ?> map) {
        return context.once(map, () -> {
            boolean isCacheLibrary = !Jdk.defines(map.getClass())
                    && DisplayNames.of(map).toLowerCase(Locale.ROOT).contains("cache");
            boolean evicted = false;
            try {
                for (Map.Entry<?, ?> entry : entries(map)) {
                    context.noteProgress();
                    if (describesOwnClass(context.scope, entry.getKey())
                            || (isCacheLibrary && isOwnEntry(context.scope, entry))) {
                        evicted |= map.remove(entry.getKey(), entry.getValue());
                    }
                }
            } catch (UnsupportedOperationException readOnly) {
                return evicted;
            }
            return evicted;
        });
    }

    private static List<Map.Entry<?, ?>> entries(Map<?, ?> map) {
        List<Map.Entry<?, ?>> entries = new ArrayList<>();
        // A synchronized map takes its own lock for forEach, and not for an iterator.
        map.forEach((key, value) -> entries.add(new AbstractMap.SimpleImmutableEntry<>(key, value)));
        return entries;
    }

    private static boolean isOwnEntry(LoaderScope scope, Map.Entry<?, ?> entry) {
        return scope.wraps(entry.getKey()) || isOwnValue(scope, entry.getValue());
    }

    /** A caching library may wrap each value in a holder object of its own. */
    private static boolean isOwnValue(LoaderScope scope, @Nullable Object value) {
        return value != null
                && (scope.wraps(value)
                        || (DisplayNames.of(value).endsWith("Holder")
                                && NearbyObjects.heldBy(value).stream().anyMatch(scope::wraps)));
    }

    /**
     * Whether the key is one of the app's classes or loaders, or a value object that refers to such a class. Examples
     * are a Method, and Jackson's JavaType for a list of the app's objects.
     */
    private static boolean describesOwnClass(LoaderScope scope, @Nullable Object key) {
        if (key == null || key instanceof String || key instanceof Class || key instanceof ClassLoader) {
            return scope.owns(key);
        }
        if (key instanceof Reference) {
            return describesOwnClass(scope, Jdk.get(key, "referent"));
        }
        if (scope.owns(key) || !comparesByValue(key)) {
            return false;
        }
        return NearbyObjects.of(key, 100, part -> !scope.owns(part)).stream()
                .anyMatch(part -> part instanceof Class && scope.owns(part));
    }

    private static boolean comparesByValue(Object key) {
        try {
            return key.getClass().getMethod("equals", Object.class).getDeclaringClass() != Object.class;
        } catch (NoSuchMethodException | LinkageError e) {
            return false;
        }
    }

    /**
     * A WeakHashMap leaks an entry whose value refers strongly to its key. This enqueues the entry, as the collector
     * would have done, and drops its value.
     */
    private static boolean evictWeak(LoaderScope scope, Object each) {
        if (each instanceof Reference<?> entry && DisplayNames.of(entry).equals("java.util.WeakHashMap$Entry")) {
            Object key = Jdk.get(entry, "referent");
            if ((key == null || scope.owns(key) || describesOwnClass(scope, key)) && Jdk.get(entry, "value") != null) {
                entry.enqueue();
                Jdk.set(entry, "value", null);
                return true;
            }
        }
        return false;
    }
}
