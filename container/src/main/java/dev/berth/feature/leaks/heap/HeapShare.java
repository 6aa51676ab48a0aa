package dev.berth.feature.leaks.heap;

import dev.berth.core.config.Agent;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Measures how much of the heap one generation holds. */
public final class HeapShare {
    /** The walk must remember each object, and runs when the heap is short. */
    private static final int MOST_OBJECTS = 1_000_000;

    private static final int BYTES_TO_REMEMBER_ONE = 32;

    private final LoaderScope scope;
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Object> pending = new ArrayDeque<>();
    private final long mostBytes;
    private final long mostObjects;
    private long bytes;

    private HeapShare(ClassLoader loader, long mostBytes) {
        this.scope = new LoaderScope(loader);
        this.mostBytes = mostBytes;
        this.mostObjects = Math.min(MOST_OBJECTS, mostBytes / BYTES_TO_REMEMBER_ONE);
    }

    /**
     * Whether all that the loader's classes and these objects reach takes less than that many bytes. It is false too
     * where there are more objects than can be counted.
     */
    public static boolean isBelow(long bytes, ClassLoader loader, List<Object> roots) {
        HeapShare share = new HeapShare(loader, bytes);
        share.pending.push(loader);
        roots.forEach(share::add);
        while (!share.pending.isEmpty() && share.isWithinLimits()) {
            FieldLayout.forEachHeld(share.pending.pop(), Integer.MAX_VALUE, share::add);
        }
        return share.isWithinLimits();
    }

    private boolean isWithinLimits() {
        return bytes < mostBytes && seen.size() < mostObjects;
    }

    private void add(Object object) {
        boolean isForeign = NearbyObjects.isJvmWide(object) && !scope.owns(object);
        // The other apps lie beyond the container's objects.
        boolean isContainers = LoaderScope.isBerth(object.getClass());
        if (isWithinLimits() && !isForeign && !isContainers && seen.add(object)) {
            bytes += Agent.instrumentation().getObjectSize(object);
            pending.push(object);
        }
    }
}
