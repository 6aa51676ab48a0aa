package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.lang.ref.PhantomReference;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import jdk.jfr.FlightRecorder;

/**
 * Takes the app's objects out of any other registry or listener list of the JDK: those of JMX, Flight Recorder,
 * preferences, URL handlers and the like. Any collection counts as such a registry if it is reachable from a static
 * field of the JDK through JDK objects alone.
 */
final class Registries implements Cure {
    /** How many of the JDK's wrappers may lie between a list and the object that was registered. */
    private static final int MAX_WRAPPERS = 2;

    @Override
    public boolean cut(CureContext context, ReferencePath path, HeapWalk walk) {
        List<Object> objects = path.objects();
        if (objects.size() > 2 && Jdk.defines(objects.get(objects.size() - 2).getClass())) {
            context.once(this, () -> removeAll(context));
        }
        return !path.isIntact();
    }

    /**
     * Walks again from the JDK's classes alone. The first walk found only the shortest path to a registry, which may
     * begin at a library that also refers to it.
     */
    private static boolean removeAll(CureContext context) {
        List<Class<?>> roots =
                HeapWalk.classesOf(List.of()).stream().filter(Jdk::defines).toList();
        new HeapWalk(List.of(context.scope), part -> isPlainJdkObject(context, part))
                .from(roots)
                .paths(context.scope)
                .forEach(path -> remove(context, path));
        return true;
    }

    private static boolean isPlainJdkObject(CureContext context, Object part) {
        context.noteProgress();
        return Jdk.defines(part.getClass())
                && !(part instanceof Class
                        || part instanceof ClassLoader
                        || part instanceof Thread
                        || part instanceof PhantomReference
                        || part instanceof Executor);
    }

    private static void remove(CureContext context, ReferencePath path) {
        if (onlyCapturesLoader(path) || path.root().equals(System.class)) {
            return;
        }
        boolean cut = removePeriodicEvent(path) || removeListener(path) || removeElement(path);
        if (cut) {
            context.report(
                    "removing " + DisplayNames.of(path.end()) + " from a registry under "
                            + DisplayNames.of(path.root()),
                    "Undo each registration with the JDK in contextDestroyed.");
        }
    }

    /**
     * A JDK object that merely captured the app's loader or protection domain was not registered by the app, and may
     * well be in use. A loader in a map entry does count as a registration.
     */
    private static boolean onlyCapturesLoader(ReferencePath path) {
        List<Object> objects = path.objects();
        return path.end() instanceof ProtectionDomain
                || (path.end() instanceof ClassLoader && !(objects.get(objects.size() - 2) instanceof Map.Entry));
    }

    private static boolean removePeriodicEvent(ReferencePath path) {
        return DisplayNames.of(path.root()).startsWith("jdk.jfr.")
                && path.end() instanceof Runnable hook
                && FlightRecorder.removePeriodicEvent(hook);
    }

    /** Prefers the holder's own removeXxxListener method, which takes the right lock. */
    private static boolean removeListener(ReferencePath path) {
        List<Object> objects = path.objects();
        for (int i = objects.size() - 2; i > 0; i--) {
            Object holder = objects.get(i);
            for (Method method : holder.getClass().getMethods()) {
                if (method.getName().matches("remove\\w*Listener") && method.getParameterCount() == 1) {
                    Object listener = objects.subList(i + 1, objects.size()).stream()
                            .filter(method.getParameterTypes()[0]::isInstance)
                            .findFirst()
                            .orElse(null);
                    if (listener != null && succeeds(() -> Jdk.call(holder, method.getName(), listener))) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** Removes the object from the innermost collection on the path. */
    private static boolean removeElement(ReferencePath path) {
        List<Object> objects = path.objects();
        List<Object> near = objects.subList(Math.max(0, objects.size() - 1 - MAX_WRAPPERS), objects.size());
        for (int i = objects.size() - 2; i > 0; i--) {
            Object list = objects.get(i);
            if (mayBeRegistry(list)) {
                // The JDK locks either on such a list or on the object or class that holds it, so take both.
                synchronized (objects.get(i - 1)) {
                    synchronized (list) {
                        return remove(list, near);
                    }
                }
            }
        }
        return false;
    }

    /** A queue holds work that has yet to be done, not registrations. A LinkedList counts as a list. */
    private static boolean mayBeRegistry(Object object) {
        boolean isQueue = object instanceof Queue && !(object instanceof List);
        return (object instanceof Map || object instanceof Collection) && !isQueue;
    }

    private static boolean remove(Object list, List<Object> near) {
        Predicate<Object> registered = element -> near.stream().anyMatch(each -> HeapWalk.same(each, element));
        try {
            return list instanceof Map<?, ?> map
                    ? map.entrySet()
                            .removeIf(entry -> registered.test(entry.getKey()) || registered.test(entry.getValue()))
                    : ((Collection<?>) list).removeIf(registered);
        } catch (UnsupportedOperationException | ConcurrentModificationException e) {
            return false;
        }
    }

    private static boolean succeeds(Runnable call) {
        try {
            call.run();
            return true;
        } catch (IllegalStateException notItsListener) {
            return false;
        }
    }
}
