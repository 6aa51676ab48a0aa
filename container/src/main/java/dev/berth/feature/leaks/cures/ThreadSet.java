package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LiveThreads;
import dev.berth.feature.leaks.heap.LoaderScope;
import dev.berth.feature.leaks.heap.NearbyObjects;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinWorkerThread;

/** Threads that are stopped together: all the threads of one executor, or a single thread that belongs to none. */
record ThreadSet(Object executorOrThread, List<Thread> threads) {
    private static final int SEARCH_LIMIT = 40;

    static List<ThreadSet> all() {
        IdentityHashMap<Object, ThreadSet> byExecutor = new IdentityHashMap<>();
        List<ThreadSet> sets = new ArrayList<>();
        for (Thread thread : LiveThreads.all()) {
            ThreadSet set = byExecutor.computeIfAbsent(
                    executorOf(thread), executorOrThread -> new ThreadSet(executorOrThread, new ArrayList<>()));
            if (set.threads.isEmpty()) {
                sets.add(set);
            }
            set.threads.add(thread);
        }
        return sets;
    }

    /** Whether the thread runs a loop of Berth's or Jetty's, as those of the request pool do. */
    static boolean isBerthThread(Thread thread) {
        return LoaderScope.isBerth(LiveThreads.task(thread).getClass());
    }

    Thread first() {
        return threads.get(0);
    }

    String name() {
        return DisplayNames.quoted(first());
    }

    boolean isTimer() {
        return executorOrThread.getClass().getName().equals("java.util.TimerThread");
    }

    /** Whether this is a single thread that belongs to neither an executor nor a timer. */
    boolean isPlain() {
        return executorOrThread instanceof Thread && !isTimer();
    }

    boolean hasEnded() {
        return threads.stream().noneMatch(Thread::isAlive);
    }

    /**
     * Returns the executor that the thread works for, or else the thread itself. The executor must refer back to the
     * thread, which rules out one that the thread's task merely submits work to.
     */
    private static Object executorOf(Thread thread) {
        if (thread instanceof ForkJoinWorkerThread worker) {
            return worker.getPool();
        }
        if (isBerthThread(thread)) {
            return thread;
        }
        for (Object part :
                NearbyObjects.of(LiveThreads.task(thread), SEARCH_LIMIT, each -> !(each instanceof ExecutorService))) {
            boolean worker = part.getClass().getName().equals("java.util.concurrent.ThreadPoolExecutor$Worker");
            if ((worker || part instanceof ExecutorService)
                    && NearbyObjects.heldBy(part).stream().anyMatch(held -> HeapWalk.same(held, thread))) {
                return worker ? Jdk.require(part, "this$0") : part;
            }
        }
        return thread;
    }
}
