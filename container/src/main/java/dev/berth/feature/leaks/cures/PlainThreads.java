package dev.berth.feature.leaks.cures;

import dev.berth.core.config.DaemonThreads;
import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LiveThreads;
import dev.berth.feature.leaks.heap.NearbyObjects;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Interrupts the generation's own threads. One that carries on is asked by its own stop method, if it has one. */
final class PlainThreads implements Cure {
    private static final List<String> STOP_METHODS = List.of("shutdown", "stop", "close");

    @Override
    public void apply(CureContext context) throws InterruptedException, IllegalAccessException {
        List<Thread> all = context.ownThreadSets().stream()
                .filter(ThreadSet::isPlain)
                .map(ThreadSet::first)
                .toList();
        List<Thread> fresh = all.stream().filter(context.memory::markHandled).toList();
        // A thread that the app has told to end needs no cure, and one that is at work gets longer to finish.
        awaitEnd(context, fresh, context.time().dividedBy(10));
        context.await(context.time().dividedBy(2), () -> fresh.stream().noneMatch(BusyLoops::isComputing));
        List<Thread> left = fresh.stream().filter(Thread::isAlive).toList();
        left.forEach(Thread::interrupt);
        if (!awaitEnd(context, left, context.time().dividedBy(5))) {
            List<Thread> asked = left.stream()
                    .filter(thread -> thread.isAlive() && askToStop(context, thread))
                    .toList();
            awaitEnd(context, asked, context.time().dividedBy(5));
        }
        for (Thread thread : all) {
            BusyLoops.withdrawInterrupt(context, thread);
        }
        context.report(
                "interrupting",
                "thread",
                left.stream().map(DisplayNames::quoted).toList(),
                ", which the app left running",
                "End each thread in contextDestroyed, or close whatever started it, and join it.");
    }

    private static boolean awaitEnd(CureContext context, List<Thread> threads, Duration timeout)
            throws InterruptedException {
        return context.await(timeout, () -> threads.stream().noneMatch(Thread::isAlive));
    }

    /** Looks at the thread, at its task and what wraps that, and at the objects that these are inner classes of. */
    private static boolean askToStop(CureContext context, Thread thread) {
        // The JDK's own small HTTP server, on which agents and exporters are built.
        if (DisplayNames.of(LiveThreads.task(thread)).equals("sun.net.httpserver.ServerImpl$Dispatcher")) {
            Jdk.call(Jdk.require(LiveThreads.task(thread), "this$0"), "stop", 0);
            return true;
        }
        List<Object> candidates = Stream.concat(
                        Stream.of(thread),
                        NearbyObjects.of(LiveThreads.task(thread), 8, Runnable.class::isInstance).stream()
                                .filter(Runnable.class::isInstance))
                .flatMap(part -> Stream.concat(Stream.of(part), outer(part)))
                .filter(context.scope::owns)
                .toList();
        for (Object candidate : candidates) {
            Optional<Method> stop = stopMethod(context, candidate);
            if (stop.isPresent()) {
                DaemonThreads.start("berth-cure-threads", () -> {
                    Jdk.call(candidate, stop.get().getName());
                    thread.interrupt();
                });
                return true;
            }
        }
        return false;
    }

    private static Stream<Object> outer(Object part) {
        return Jdk.has(part, "this$0") ? Stream.ofNullable(Jdk.get(part, "this$0")) : Stream.empty();
    }

    /** Only a method of the generation's own, so never Thread.stop. */
    private static Optional<Method> stopMethod(CureContext context, Object target) {
        return Stream.of(target.getClass().getMethods())
                .filter(method -> STOP_METHODS.contains(method.getName()) && method.getParameterCount() == 0)
                .filter(method ->
                        context.scope.owns(method.getDeclaringClass()) && !Modifier.isStatic(method.getModifiers()))
                .findFirst();
    }
}
