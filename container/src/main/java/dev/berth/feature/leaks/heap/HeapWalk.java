package dev.berth.feature.leaks.heap;

import dev.berth.core.config.Agent;
import java.lang.ref.SoftReference;
import java.security.ProtectionDomain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A breadth-first walk of the live heap, which stops at whatever its targets own and notes how it got there. It sees
 * neither local variables nor references from native code. It holds all that it has seen, so drop it soon.
 */
public final class HeapWalk {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(6);
    private static final int MAX_OBJECTS = 6_000_000;
    private static final int BYTES_PER_OBJECT = 64;
    private static final int MAX_HITS = 5000;

    private final IdentityHashMap<LoaderScope, List<Hit>> hits = new IdentityHashMap<>();
    private final IdentityHashMap<ClassLoader, List<LoaderScope>> targetsByLoader = new IdentityHashMap<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Object> queue = new ArrayList<>();
    private final List<Integer> softReferences = new ArrayList<>();
    private final Predicate<Object> shouldFollow;
    private final int maxElements;
    private final long objectLimit = objectLimit();
    private final long deadline = System.nanoTime() + TIME_LIMIT.toNanos();
    private int[] parents = new int[1024];
    private int next;
    private boolean capped;

    private record Hit(int from, Object object) {}

    /** It looks inside roots and inside what passes {@code open}, and at so many elements of each array. */
    public HeapWalk(Collection<LoaderScope> targets, Predicate<Object> shouldFollow, int maxElements) {
        targets.forEach(target -> hits.put(target, new ArrayList<>()));
        this.shouldFollow = shouldFollow;
        this.maxElements = maxElements;
    }

    /** The classes of the JDK, of Berth and of these loaders. Asking for all classes would revive dying loaders. */
    public static List<Class<?>> classesOf(Collection<ClassLoader> loaders) {
        List<@Nullable ClassLoader> all = new ArrayList<>(loaders);
        all.addAll(Arrays.asList(ClassLoader.getSystemClassLoader(), ClassLoader.getPlatformClassLoader(), null));
        List<Class<?>> classes = new ArrayList<>();
        for (ClassLoader loader : all) {
            for (Class<?> type : Agent.instrumentation().getInitiatedClasses(loader)) {
                if (same(type.getClassLoader(), loader)) {
                    classes.add(type);
                }
            }
        }
        return classes;
    }

    /** Follows the strong references from these roots. */
    public HeapWalk from(Collection<?> roots) {
        for (Object root : roots) {
            seen.add(root);
            if (!recordHit(root, -1)) {
                enqueue(root, -1);
            }
        }
        return run();
    }

    /** Goes on through the soft references that were met, so that a strong way to an object is always found first. */
    public HeapWalk softly() {
        for (int i = 0; i < softReferences.size() && !capped; i++) {
            int index = softReferences.get(i);
            Object referent = Jdk.get(queue.get(index), "referent");
            if (referent != null) {
                visit(referent, index);
                run();
            }
        }
        return this;
    }

    /** Strings and boxed numbers are too many to note, and count as reached. */
    public boolean reached(Object object) {
        return isLeaf(object) || seen.contains(object);
    }

    /** Whether the walk ran out of time or memory, so that what it did not reach may still be held. */
    public boolean capped() {
        return capped;
    }

    public int size() {
        return queue.size();
    }

    /** The ways to what the target owns, shortest first. */
    public List<ReferencePath> trails(LoaderScope target) {
        List<ReferencePath> paths = new ArrayList<>();
        for (Hit hit : hits.getOrDefault(target, List.of())) {
            List<Object> objects = new ArrayList<>(List.of(hit.object()));
            for (int index = hit.from(); index >= 0; index = parents[index]) {
                objects.add(queue.get(index));
            }
            Collections.reverse(objects);
            paths.add(new ReferencePath(objects));
            // Each of a long list's elements would otherwise get a copy of the way along the list.
            if ((long) paths.size() * objects.size() > MAX_OBJECTS / 10) {
                break;
            }
        }
        return paths;
    }

    /** Identity, since equals may be an app's code. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean same(@Nullable Object one, @Nullable Object other) {
        return one == other;
    }

    static boolean isLeaf(Object object) {
        Class<?> type = object.getClass();
        return type == String.class || type == Integer.class || type == Long.class || type == FieldLayout.class;
    }

    private HeapWalk run() {
        for (; next < queue.size() && !capped; next++) {
            int index = next;
            Object holder = queue.get(index);
            Consumer<Object> visit = held -> visit(held, index);
            FieldLayout.forEachHeld(holder, maxElements, visit);
            if (holder.getClass().getClassLoader() != null) {
                visit.accept(holder.getClass());
            }
            if (holder instanceof SoftReference) {
                softReferences.add(index);
            }
            capped |= index % 1024 == 0 && System.nanoTime() - deadline > 0;
        }
        return this;
    }

    private void visit(Object object, int from) {
        if (isLeaf(object) || capped) {
            return;
        }
        boolean owned = recordHit(object, from);
        if (seen.add(object) && !owned && shouldFollow.test(object)) {
            enqueue(object, from);
        }
        capped = seen.size() > objectLimit;
    }

    private boolean recordHit(Object object, int from) {
        ClassLoader loader = loaderOf(object);
        if (loader == null) {
            return false;
        }
        List<LoaderScope> owners = targetsByLoader.computeIfAbsent(
                loader,
                key -> hits.keySet().stream().filter(target -> target.owns(key)).toList());
        for (LoaderScope owner : owners) {
            List<Hit> list = hits.get(owner);
            if (list != null && list.size() < MAX_HITS) {
                list.add(new Hit(from, object));
            }
        }
        return !owners.isEmpty();
    }

    /** A protection domain counts as its loader's, so that one walk finds all the ways to it. */
    private static @Nullable ClassLoader loaderOf(Object object) {
        if (object instanceof ClassLoader loader) {
            return loader;
        }
        if (object instanceof ProtectionDomain domain) {
            return domain.getClassLoader();
        }
        return (object instanceof Class<?> type ? type : object.getClass()).getClassLoader();
    }

    private void enqueue(Object object, int from) {
        if (queue.size() == parents.length) {
            parents = Arrays.copyOf(parents, 2 * parents.length);
        }
        parents[queue.size()] = from;
        queue.add(object);
    }

    /** At most half of the heap that is free. */
    private static long objectLimit() {
        Runtime runtime = Runtime.getRuntime();
        long free = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
        return Math.min(MAX_OBJECTS, free / 2 / BYTES_PER_OBJECT);
    }
}
