package dev.berth.feature.leaks.heap;

import java.lang.ref.SoftReference;
import java.security.ProtectionDomain;
import java.security.Provider;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A small, bounded search of the objects that are reachable from one object. */
public final class NearbyObjects {
    private NearbyObjects() {}

    /**
     * Returns the start and what is strongly or softly reachable from it, nearest first, up to {@code limit} objects.
     * It follows the references of only those that pass {@code shouldFollow}. A result of that size may be incomplete.
     */
    public static List<Object> of(Object start, int limit, Predicate<Object> shouldFollow) {
        List<Object> found = new ArrayList<>(List.of(start));
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        seen.add(start);
        Consumer<Object> add = held -> {
            if (!HeapWalk.isLeaf(held) && found.size() < limit && seen.add(held)) {
                found.add(held);
            }
        };
        for (int i = 0; i < found.size() && found.size() < limit; i++) {
            Object each = found.get(i);
            if (!isJvmWide(each) && shouldFollow.test(each)) {
                FieldLayout.forEachHeld(each, Integer.MAX_VALUE, add);
                Object soft = each instanceof SoftReference ? Jdk.get(each, "referent") : null;
                if (soft != null) {
                    add.accept(soft);
                }
            }
        }
        return found;
    }

    /** What the fields of an object, or the static fields of a class, refer to. */
    public static List<Object> heldBy(Object holder) {
        List<Object> held = new ArrayList<>();
        FieldLayout.forEachHeld(holder, Integer.MAX_VALUE, held::add);
        return held;
    }

    /** Most of the heap is reachable from these, so they are not part of an object that refers to them. */
    static boolean isJvmWide(Object object) {
        return object instanceof Class
                || object instanceof ClassLoader
                || object instanceof Module
                || object instanceof Thread
                || object instanceof ThreadGroup
                || object instanceof ProtectionDomain
                || object instanceof Provider;
    }
}
