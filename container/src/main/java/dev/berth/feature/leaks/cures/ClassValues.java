package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.FieldSlot;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.ReferencePath;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** A ClassValue keeps its value in the class that it is about, and the JDK's classes stay for ever. */
final class ClassValues implements Cure {
    private static final List<Class<?>> PRIMITIVES = List.of(
            boolean.class,
            byte.class,
            char.class,
            short.class,
            int.class,
            long.class,
            float.class,
            double.class,
            void.class);

    @Override
    public void apply(CureContext patient) {
        List<Class<?>> classes = new ArrayList<>(PRIMITIVES);
        classes.addAll(HeapWalk.classesOf(List.of()));
        Set<String> names = new TreeSet<>();
        FieldSlot slot = Jdk.slot(Object.class, "classValueMap");
        for (Class<?> type : classes) {
            if (Jdk.read(type, slot) instanceof Map<?, ?> map) {
                purge(patient, map, names);
            }
        }
        report(patient, names);
    }

    /** For the classes of lib/, and those that no loader lists. */
    @Override
    public boolean cut(CureContext patient, ReferencePath trail, HeapWalk walk) {
        Set<String> names = new TreeSet<>();
        trail.last(link -> link.is(Class.class, "classValueMap"))
                .ifPresent(link -> purge(patient, (Map<?, ?>) link.held(), names));
        report(patient, names);
        return !names.isEmpty();
    }

    private static void report(CureContext patient, Set<String> names) {
        patient.report("removing", "ClassValue value", names, " from other loaders' classes", "");
    }

    /** The map is its own lock, and has an array in front of it that holds the same entries. */
    private static void purge(CureContext patient, Map<?, ?> map, Set<String> names) {
        synchronized (map) {
            map.values()
                    .removeIf(entry ->
                            holdsOwn(patient, entry) && names.add(DisplayNames.of(Jdk.require(entry, "value"))));
            Object[] front = (Object[]) Jdk.require(map, "cacheArray");
            for (int i = 0; i < front.length; i++) {
                if (front[i] != null && holdsOwn(patient, front[i])) {
                    front[i] = Jdk.require(front[i].getClass(), "DEAD_ENTRY");
                }
            }
        }
    }

    /** Someone else's ClassValue may keep state for everyone, so there only a value of the generation's own class goes. */
    private static boolean holdsOwn(CureContext patient, Object entry) {
        Object value = Jdk.has(entry, "value") ? Jdk.get(entry, "value") : null;
        if (value == null || patient.owner.owns(value)) {
            return value != null;
        }
        Object reference = entry instanceof Reference ? entry : Jdk.require(entry, "version");
        Object version = Jdk.get(reference, "referent");
        return (version == null || patient.owner.owns(Jdk.get(version, "classValue"))) && patient.owner.isNear(value);
    }
}
