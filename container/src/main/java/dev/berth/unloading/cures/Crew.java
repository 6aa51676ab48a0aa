package dev.berth.unloading.cures;

import dev.berth.unloading.heap.Jdk;
import dev.berth.unloading.heap.Names;
import dev.berth.unloading.heap.Nearby;
import dev.berth.unloading.heap.Owner;
import dev.berth.unloading.heap.Threads;
import dev.berth.unloading.heap.Walk;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinWorkerThread;

/** Threads that are stopped as one: those of an executor, or a single thread, which is then its own engine. */
record Crew(Object engine, List<Thread> threads) {
    private static final int NEARBY = 40;

    static List<Crew> all() {
        IdentityHashMap<Object, Crew> byEngine = new IdentityHashMap<>();
        List<Crew> crews = new ArrayList<>();
        for (Thread thread : Threads.all()) {
            Crew crew = byEngine.computeIfAbsent(engineOf(thread), engine -> new Crew(engine, new ArrayList<>()));
            if (crew.threads.isEmpty()) {
                crews.add(crew);
            }
            crew.threads.add(thread);
        }
        return crews;
    }

    /** Whether the thread runs a loop of Berth's or Jetty's, as those of the request pool do. */
    static boolean isBerths(Thread thread) {
        return Owner.isBerth(Threads.task(thread).getClass());
    }

    Thread first() {
        return threads.get(0);
    }

    String name() {
        return Names.quoted(first());
    }

    boolean isTimer() {
        return engine.getClass().getName().equals("java.util.TimerThread");
    }

    boolean isPlain() {
        return engine instanceof Thread && !isTimer();
    }

    boolean hasEnded() {
        return threads.stream().noneMatch(Thread::isAlive);
    }

    /** The executor that counts this thread as its own. One that the thread's task merely uses does not. */
    private static Object engineOf(Thread thread) {
        if (thread instanceof ForkJoinWorkerThread worker) {
            return worker.getPool();
        }
        if (isBerths(thread)) {
            return thread;
        }
        for (Object part : Nearby.of(Threads.task(thread), NEARBY, each -> !(each instanceof ExecutorService))) {
            boolean worker = part.getClass().getName().equals("java.util.concurrent.ThreadPoolExecutor$Worker");
            if ((worker || part instanceof ExecutorService)
                    && Nearby.heldBy(part).stream().anyMatch(held -> Walk.same(held, thread))) {
                return worker ? Jdk.require(part, "this$0") : part;
            }
        }
        return thread;
    }
}
