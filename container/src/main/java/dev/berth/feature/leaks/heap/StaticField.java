package dev.berth.feature.leaks.heap;

import dev.berth.core.config.Agent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A static field and what it refers to. */
public record StaticField(Class<?> type, FieldSlot slot, Object value) {
    /** Those of the loader's initialised classes whose names pass the test. */
    public static List<StaticField> allOf(ClassLoader loader, Predicate<String> classNames) {
        List<StaticField> fields = new ArrayList<>();
        for (Class<?> type : Agent.instrumentation().getInitiatedClasses(loader)) {
            if (HeapWalk.same(type.getClassLoader(), loader) && !type.isArray() && classNames.test(type.getName())) {
                for (FieldSlot slot : FieldLayout.slots(type)) {
                    Object value = slot.isStatic() ? Jdk.read(type, slot) : null;
                    if (value != null && !HeapWalk.isLeaf(value)) {
                        fields.add(new StaticField(type, slot, value));
                    }
                }
            }
        }
        return fields;
    }

    public String name() {
        return DisplayNames.of(type) + "." + slot.name();
    }

    public boolean clear() {
        return Jdk.replace(type, slot, value, null);
    }
}
