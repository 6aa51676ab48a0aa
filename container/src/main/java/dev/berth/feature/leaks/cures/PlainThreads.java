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

/** Interrupts the app's own threads. If one carries on, this calls its stop method, where it has one. */
final class PlainThreads implements Cure {
    private static final List<String> STOP_METHODS = List.of("shutdown", "stop", "close");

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
        remaining.forEach(Thread::interrupt);
        if (!awaitEnd(context, remaining, context.time().dividedBy(5))) {
            List<Thread> asked = remaining.stream()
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
                remaining.stream().map(DisplayNames::quoted).toList(),
                ", which the app left running",
                "End each thread in contextDestroyed, or close whatever started it, and join it.");
    }

    private static boolean awaitEnd(CureContext context, List<Thread> threads, Duration timeout)
            throws InterruptedException {
        return context.await(timeout, () -> threads.stream().noneMatch(Thread::isAlive));
    }

    /**
     * Calls the first stop method found on the thread, its task, the Runnables that the task wraps, or the enclosing
     * instance of any of these. Returns whether there was one.
     */
    private static boolean askToStop(CureContext context, Thread thread) {
        // This is the thread of the JDK's HttpServer, which agents and metrics exporters use.
        if (DisplayNames.of(LiveThreads.task(thread)).equals("sun.net.httpserver.ServerImpl$Dispatcher")) {
            Jdk.call(Jdk.require(LiveThreads.task(thread), "this$0"), "stop", 0);
            return true;
        }
        List<Object> candidates = Stream.concat(
                        Stream.of(thread),
                        NearbyObjects.of(LiveThreads.task(thread), 8, Runnable.class::isInstance).stream()
                                .filter(Runnable.class::isInstance))
                .flatMap(part -> Stream.concat(Stream.of(part), enclosingInstance(part)))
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

    private static Stream<Object> enclosingInstance(Object part) {
        return Jdk.has(part, "this$0") ? Stream.ofNullable(Jdk.get(part, "this$0")) : Stream.empty();
    }

    /** Accepts only a method that the app declares, and so never Thread.stop. */
    private static Optional<Method> stopMethod(CureContext context, Object target) {
        return Stream.of(target.getClass().getMethods())
                .filter(method -> STOP_METHODS.contains(method.getName()) && method.getParameterCount() == 0)
                .filter(method ->
                        context.scope.owns(method.getDeclaringClass()) && !Modifier.isStatic(method.getModifiers()))
                .findFirst();
    }
}
