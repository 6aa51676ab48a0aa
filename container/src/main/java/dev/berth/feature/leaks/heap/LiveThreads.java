package dev.berth.feature.leaks.heap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JVM's threads, and what each was given to run. */
public final class LiveThreads {
    /** The fields of Thread that hold its two maps of thread-locals. */
    public static final List<String> THREAD_LOCAL_FIELDS = List.of("threadLocals", "inheritableThreadLocals");

    private LiveThreads() {}

    /** Every live thread, virtual ones too. Unlike Thread.getAllStackTraces, this pauses no thread. */
    public static List<Thread> all() {
        ThreadGroup root = rootGroup();
        Thread[] found = new Thread[2 * root.activeCount() + 64];
        List<Thread> threads = new ArrayList<>(Arrays.asList(found).subList(0, root.enumerate(found)));
        Jdk.inUse("java.lang.VirtualThread")
                .flatMap(virtual -> Jdk.inUse("jdk.internal.vm.ThreadContainers"))
                .ifPresent(containers -> addVirtual(Jdk.call(containers, "root"), threads));
        return threads;
    }

    public static ThreadGroup rootGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }

    /** The Runnable of a thread, or the thread itself where it has none. */
    public static Object task(Thread thread) {
        Object task;
        if (Runtime.version().feature() < 19) {
            task = Jdk.get(thread, "target");
        } else {
            Object holder = Jdk.get(thread, "holder");
            task = holder == null ? virtualTask(thread) : Jdk.get(holder, "task");
        }
        return task == null ? thread : task;
    }

    /**
     * Returns the thread, its task and the values of the fields that its subclass declares. That leaves out what it
     * inherited from the thread that created it, such as the context class loader.
     */
    public static Object[] taskAndFields(Thread thread) {
        return Stream.concat(Stream.of(thread, task(thread)), subclassFields(thread).stream())
                .toArray();
    }

    private static @Nullable Object virtualTask(Thread thread) {
        return subclassFields(thread).stream()
                .filter(held -> held.getClass().getName().endsWith("$VThreadContinuation"))
                .findFirst()
                .map(continuation -> Jdk.get(continuation, "target"))
                .map(wrapper -> Jdk.has(wrapper, "val$task") ? Jdk.get(wrapper, "val$task") : wrapper)
                .orElse(null);
    }

    private static List<Object> subclassFields(Thread thread) {
        return FieldLayout.slots(thread).stream()
                .filter(slot -> !slot.declaredBy().equals(Thread.class.getName()))
                .flatMap(slot -> Stream.ofNullable(Jdk.read(thread, slot)))
                .toList();
    }

    private static void addVirtual(@Nullable Object container, List<Thread> threads) {
        if (container != null
                && Jdk.call(container, "threads") instanceof Stream<?> members
                && Jdk.call(container, "children") instanceof Stream<?> children) {
            members.map(Thread.class::cast)
                    .filter(thread -> Jdk.get(thread, "holder") == null)
                    .forEach(threads::add);
            children.forEach(child -> addVirtual(child, threads));
        }
    }
}
