package dev.berth.feature.leaks.heap;

import dev.berth.core.config.Agent;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.security.ProtectionDomain;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A breadth-first search of the live heap for paths from the given roots to its targets, which are class loaders. It
 * stops at each object that a target owns, and sees neither local variables nor references from native code. It holds
 * every object that it has seen strongly, so drop it soon.
 *
 * <p>A large array usually holds plain data. So all but its start is read last. In a huge one, an element that leads
 * nowhere within a few steps is passed over, and only the classes of its objects are recorded.
 */
public final class HeapWalk {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(6);
    private static final int MAX_OBJECTS = 6_000_000;
    private static final int BYTES_PER_OBJECT = 64;
    private static final int MAX_HITS = 5000;
    private static final int ELEMENTS_AT_A_TIME = 2048;
    private static final int HUGE_ARRAY = 100_000;
    private static final int MAX_OBJECTS_OF_PLAIN_DATA = 48;

    private final IdentityHashMap<LoaderScope, List<Hit>> hits = new IdentityHashMap<>();
    private final IdentityHashMap<ClassLoader, List<LoaderScope>> targetsByLoader = new IdentityHashMap<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Object> queue = new ArrayList<>();
    private final List<Integer> softReferences = new ArrayList<>();
    private final Predicate<Object> shouldFollow;
    private final Queue<ArrayRest> arrayRests = new ArrayDeque<>();
    private final Set<Class<?>> classesPassedOver = Collections.newSetFromMap(new IdentityHashMap<>());
    private final long objectLimit = objectLimit();
    private final long deadline = System.nanoTime() + TIME_LIMIT.toNanos();
    private int[] parents = new int[1024];
    private int next;
    private boolean capped;
    private boolean missedFields;

    /** An object that a target owns, and the index in the queue of the object that refers to it, or -1 for a root. */
    private record Hit(int from, Object object) {}

    /** The unread elements of the array at this index in the queue. */
    private record ArrayRest(int index, int start) {}

    /** The walk follows the references of the roots and of each object that passes {@code shouldFollow}. */
    public HeapWalk(Collection<LoaderScope> targets, Predicate<Object> shouldFollow) {
        targets.forEach(target -> hits.put(target, new ArrayList<>()));
        this.shouldFollow = shouldFollow;
    }

    /**
     * Returns the classes of the JDK, of Berth and of these loaders. Asking the JVM for all loaded classes would make
     * loaders that are about to be collected strongly reachable again.
     */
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

    /** Continues through the soft references met so far. They come last, so that a strong path is found first. */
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

    /** Strings, Integers and Longs are too many to record, so they always count as reached. */
    public boolean reached(Object object) {
        return isLeaf(object) || seen.contains(object);
    }

    /** Only a no proves anything: it takes a walk that has read every reference that it could reach. */
    public boolean mayReach(Object object) {
        return capped || missedFields || reached(object) || classesPassedOver.contains(object.getClass());
    }

    /** Whether the walk ran out of time or memory. */
    public boolean capped() {
        return capped;
    }

    public int size() {
        return queue.size();
    }

    /** Returns the paths from a root to an object that the target owns, shortest first. */
    public List<ReferencePath> paths(LoaderScope target) {
        List<ReferencePath> paths = new ArrayList<>();
        for (Hit hit : hits.getOrDefault(target, List.of())) {
            List<Object> objects = new ArrayList<>(List.of(hit.object()));
            for (int index = hit.from(); index >= 0; index = parents[index]) {
                objects.add(queue.get(index));
            }
            Collections.reverse(objects);
            paths.add(new ReferencePath(objects));
            // Every element of a long linked list has a path along the list, so the total size could be quadratic.
            if ((long) paths.size() * objects.size() > MAX_OBJECTS / 10) {
                break;
            }
        }
        return paths;
    }

    /** Compares by identity, since equals may run an app's code. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean same(@Nullable Object one, @Nullable Object other) {
        return one == other;
    }

    static boolean isLeaf(Object object) {
        Class<?> type = object.getClass();
        return type == String.class || type == Integer.class || type == Long.class || type == FieldLayout.class;
    }

    private HeapWalk run() {
        while (!capped && (next < queue.size() || !arrayRests.isEmpty())) {
            if (next < queue.size()) {
                readHolder(next++);
            } else {
                readOn(arrayRests.remove());
            }
            capped |= System.nanoTime() - deadline > 0;
        }
        return this;
    }

    private void readHolder(int index) {
        Object holder = queue.get(index);
        Consumer<Object> visit = held -> visit(held, index);
        FieldLayout.forEachHeld(holder, ELEMENTS_AT_A_TIME, visit);
        missedFields |= FieldLayout.isIncomplete(holder);
        if (holder instanceof Object[] array && array.length > ELEMENTS_AT_A_TIME) {
            arrayRests.add(new ArrayRest(index, ELEMENTS_AT_A_TIME));
        }
        if (holder.getClass().getClassLoader() != null) {
            visit.accept(holder.getClass());
        }
        if (holder instanceof SoftReference) {
            softReferences.add(index);
        }
    }

    private void readOn(ArrayRest rest) {
        Object[] array = (Object[]) queue.get(rest.index());
        int end = (int) Math.min(array.length, (long) rest.start() + ELEMENTS_AT_A_TIME);
        for (int i = rest.start(); i < end; i++) {
            Object element = array[i];
            if (element != null && (array.length < HUGE_ARRAY || !passOver(element, rest.index()))) {
                visit(element, rest.index());
            }
        }
        if (end < array.length) {
            arrayRests.add(new ArrayRest(rest.index(), end));
        }
    }

    /** Returns whether all that the element leads to is a little plain data, or has been seen. */
    private boolean passOver(Object element, int from) {
        List<Object> parts = new ArrayList<>(List.of(element));
        Consumer<Object> add = held -> {
            if (!isLeaf(held)) {
                parts.add(held);
            }
        };
        for (int i = 0; i < parts.size(); i++) {
            Object part = parts.get(i);
            if (parts.size() > MAX_OBJECTS_OF_PLAIN_DATA || !ownersOf(part).isEmpty()) {
                return false;
            }
            if (!seen.contains(part) && shouldFollow.test(part)) {
                if (NearbyObjects.isJvmWide(part) || part instanceof Reference || FieldLayout.isIncomplete(part)) {
                    return false;
                }
                FieldLayout.forEachHeld(part, Integer.MAX_VALUE, add);
            }
        }
        for (Object part : parts) {
            if (!seen.contains(part) && classesPassedOver.add(part.getClass())) {
                visit(part.getClass(), from);
            }
        }
        return true;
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

    /** Records the object for each target that owns it, and returns whether any does. */
    private boolean recordHit(Object object, int from) {
        List<LoaderScope> owners = ownersOf(object);
        for (LoaderScope owner : owners) {
            List<Hit> list = hits.get(owner);
            if (list != null && list.size() < MAX_HITS) {
                list.add(new Hit(from, object));
            }
        }
        return !owners.isEmpty();
    }

    private List<LoaderScope> ownersOf(Object object) {
        ClassLoader loader = loaderOf(object);
        if (loader == null) {
            return List.of();
        }
        return targetsByLoader.computeIfAbsent(
                loader,
                key -> hits.keySet().stream().filter(target -> target.owns(key)).toList());
    }

    /**
     * A protection domain counts as its loader's. Many objects share one, and the walk records every reference to an
     * owned object but only the first to any other.
     */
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

    /** How many objects the walk may record without taking more than half of the free heap. */
    private static long objectLimit() {
        Runtime runtime = Runtime.getRuntime();
        long free = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
        return Math.min(MAX_OBJECTS, free / 2 / BYTES_PER_OBJECT);
    }
}
