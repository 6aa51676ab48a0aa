package dev.berth.feature.leaks.cures;

import dev.berth.core.config.DaemonThreads;
import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LiveThreads;
import dev.berth.feature.leaks.heap.ThreadOrigin;
import dev.berth.feature.leaks.heap.ThreadOrigin.StopMethod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;

/** Interrupts the app's own threads. If one carries on, this calls its stop methods, where it has any. */
final class PlainThreads implements Cure {
    private static final String ADVICE =
            "End each thread in contextDestroyed, or close whatever started it, and join it.";
    private static final int MOST_STOP_METHODS = 3;
    private static final int MOST_CALLS = 1000;

    @Override
    public void apply(CureContext context) throws InterruptedException, IllegalAccessException {
        List<Thread> all = context.ownThreadSets().stream()
                .filter(ThreadSet::isPlain)
                .map(ThreadSet::first)
                .toList();
        List<Thread> unhandled =
                all.stream().filter(context.memory::markHandled).toList();
        // A thread that the app has already told to end needs no cure, and a busy one gets longer to finish.
        awaitEnd(context, unhandled, context.time().dividedBy(10));
        context.await(context.time().dividedBy(2), () -> unhandled.stream().noneMatch(BusyLoops::isComputing));
        List<Thread> remaining = unhandled.stream().filter(Thread::isAlive).toList();
        Map<String, List<Thread>> byAdvice = new LinkedHashMap<>();
        for (Thread thread : remaining) {
            ThreadOrigin origin = new ThreadOrigin(context.scope, thread);
            byAdvice.computeIfAbsent(
                            origin.runsLibraryLoop() ? origin.adviceForLibrary() : ADVICE, first -> new ArrayList<>())
                    .add(thread);
        }
        byAdvice.forEach((advice, threads) ->
                context.reportOnceEnded(threads, "interrupting", ", which the app left running", advice));
        remaining.forEach(Thread::interrupt);
        stopByMethods(
                context,
                Stream.concat(remaining.stream(), stillInATask(context)).toList());
        for (Thread thread : all) {
            BusyLoops.withdrawInterrupt(context, thread);
        }
    }

    /** The threads of executors that have been shut down and interrupted. */
    private static Stream<Thread> stillInATask(CureContext context) {
        return context.ownThreadSets().stream()
                .filter(set -> set.executorOrThread() instanceof ExecutorService executor && executor.isShutdown())
                .flatMap(set -> set.threads().stream())
                .filter(thread -> context.scope.runsOn(thread) && context.memory.markHandled(thread));
    }

    private static void stopByMethods(CureContext context, List<Thread> threads) throws InterruptedException {
        for (int round = 0; round <= MOST_STOP_METHODS; round++) {
            if (awaitEnd(context, threads, context.time().dividedBy(5)) || !askToStop(context, threads, round)) {
                return;
            }
        }
    }

    private static boolean awaitEnd(CureContext context, List<Thread> threads, Duration timeout)
            throws InterruptedException {
        return context.await(timeout, () -> threads.stream().noneMatch(Thread::isAlive));
    }

    /** Calls each thread's next stop method, and returns whether any had one. */
    private static boolean askToStop(CureContext context, List<Thread> threads, int round) {
        boolean asked = false;
        for (Thread thread : threads.stream().filter(Thread::isAlive).toList()) {
            ThreadOrigin origin = new ThreadOrigin(context.scope, thread);
            List<StopMethod> methods = origin.stopMethods().stream()
                    .filter(stop -> !context.mayCloseSharedPart(stop.target()))
                    .toList();
            // This is the thread of the JDK's HttpServer, which agents and metrics exporters use.
            if (DisplayNames.of(LiveThreads.task(thread)).equals("sun.net.httpserver.ServerImpl$Dispatcher")) {
                Jdk.call(Jdk.require(LiveThreads.task(thread), "this$0"), "stop", 0);
                asked = true;
            } else if (round < Math.min(MOST_STOP_METHODS, methods.size())) {
                int calls = origin.runsLibraryLoop() ? MOST_CALLS : 1;
                DaemonThreads.start("berth-cure-threads", () -> call(methods.get(round), calls, thread));
                asked = true;
            }
        }
        return asked;
    }

    /** One that throws may have got only part of the way, as that of Kotlin's timer does for each waiting task. */
    private static void call(StopMethod stop, int mostCalls, Thread thread) {
        for (int calls = 0; calls < mostCalls && thread.isAlive(); calls++) {
            try {
                stop.method().invoke(stop.target());
                break;
            } catch (ReflectiveOperationException threw) {
                // The interrupt follows all the same.
            }
        }
        thread.interrupt();
    }
}
