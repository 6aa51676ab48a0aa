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

/** A short look at what one object is made of. */
public final class NearbyObjects {
    private NearbyObjects() {}

    /** The object and what it holds, strongly or softly, nearest first. It looks inside only what passes the test. */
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
                FieldLayout.forEachHeld(each, 16 * limit, add);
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

    /** These lead to the whole JVM, and are part of no object that refers to them. */
    private static boolean isJvmWide(Object object) {
        return object instanceof Class
                || object instanceof ClassLoader
                || object instanceof Module
                || object instanceof Thread
                || object instanceof ThreadGroup
                || object instanceof ProtectionDomain
                || object instanceof Provider;
    }
}
