package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.LiveThreads;
import java.lang.ref.PhantomReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/**
 * The objects that are strongly or softly reachable from the JDK, lib/ or a running app without passing through the retired app's
 * objects. They may still be in use, so no cure may stop or free any of them.
 */
final class OutsideReferences {
    /** Each walk may take half of the free heap. */
    private static final Semaphore ONE_AT_A_TIME = new Semaphore(1);

    private final CureContext context;
    private final HeapWalk walk;

    /** Walks the heap from the running loaders' classes and from the live threads, except the ignored ones. */
    OutsideReferences(CureContext context, List<Thread> ignored) {
        this.context = context;
        List<Thread> threads = new ArrayList<>(LiveThreads.all());
        // A cure thread's task leads to the app's executors, and to all that an earlier walk saw, but uses none of it.
        threads.removeIf(CureWorker::isCureThread);
        threads.removeIf(thread -> ignored.stream().anyMatch(each -> HeapWalk.same(each, thread)));
        List<Object> roots = new ArrayList<>(threads);
        roots.addAll(HeapWalk.classesOf(context.environment.runningLoaders().get()));
        while (!ONE_AT_A_TIME.tryAcquire()) {
            context.noteProgress();
            LockSupport.parkNanos(10_000_000);
        }
        try {
            walk = new HeapWalk(List.of(context.scope), this::shouldFollow)
                    .from(roots)
                    .softly();
        } finally {
            ONE_AT_A_TIME.release();
        }
    }

    /** If the walk ran out of time or memory, any object may be held. */
    boolean mayHold(Object object) {
        return walk.mayReach(object);
    }

    boolean isSeenToHold(Object object) {
        return walk.reached(object);
    }

    /** Continues the walk from threads that were ignored at first and have turned out to be shared. */
    void addRoots(List<Thread> threads) {
        walk.from(threads).softly();
    }

    /** The JVM keeps lists of all threads and all cleaner actions, and being on one does not mean being in use. */
    private boolean shouldFollow(Object object) {
        context.noteProgress();
        return !(object instanceof ThreadGroup
                || object instanceof PhantomReference
                || (object instanceof Thread thread && thread.isAlive())
                || object.getClass().getName().startsWith("jdk.internal.vm."));
    }
}
