package dev.berth.feature.leaks.heap;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The reference fields of one class: its instance fields, inherited ones first, and its static fields. */
record FieldLayout(List<FieldSlot> fields, List<FieldSlot> statics) {
    private static final Map<Class<?>, FieldLayout> CACHE = Collections.synchronizedMap(new WeakHashMap<>());

    /** The classes whose fields could not all be found. */
    private static final Set<Class<?>> INCOMPLETE =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private static volatile boolean anyIncomplete;

    /** Whether {@link #forEachHeld} has missed fields of this holder. */
    static boolean isIncomplete(Object holder) {
        return anyIncomplete
                && List.copyOf(INCOMPLETE).stream()
                        .anyMatch(type -> type.isInstance(holder) || HeapWalk.same(type, holder));
    }

    static FieldLayout of(Class<?> type) {
        FieldLayout layout = CACHE.get(type);
        if (layout == null) {
            layout = read(type);
            CACHE.put(type, layout);
        }
        return layout;
    }

    /** The fields of an object; for a class, its static fields and then those of the Class object. */
    static List<FieldSlot> slots(Object holder) {
        List<FieldSlot> fields = of(holder.getClass()).fields;
        if (holder instanceof Class<?> type && Jdk.isInitialized(type)) {
            List<FieldSlot> all = new ArrayList<>(of(type).statics);
            all.addAll(fields);
            return all;
        }
        return fields;
    }

    static @Nullable FieldSlot find(Object holder, String name) {
        for (FieldSlot slot : slots(holder)) {
            if (slot.name().equals(name)) {
                return slot;
            }
        }
        return null;
    }

    /**
     * Passes each object that the holder refers to strongly to the action. Of an array it reads only the first
     * maxElements.
     */
    static void forEachHeld(Object holder, int maxElements, Consumer<Object> action) {
        if (holder instanceof Object[] array) {
            for (int i = 0; i < Math.min(array.length, maxElements); i++) {
                Object element = array[i];
                if (element != null) {
                    action.accept(element);
                }
            }
            return;
        }
        boolean reference = holder instanceof Reference;
        for (FieldSlot slot : slots(holder)) {
            boolean weak =
                    reference && (slot.is(Reference.class, "referent") || slot.is(Reference.class, "discovered"));
            Object value = weak ? null : Jdk.read(holder, slot);
            if (value != null) {
                action.accept(value);
            }
        }
    }

    private static FieldLayout read(Class<?> type) {
        Class<?> parent = type.getSuperclass();
        List<FieldSlot> fields = new ArrayList<>(parent == null ? List.of() : of(parent).fields);
        List<FieldSlot> statics = new ArrayList<>();
        for (FieldSlot slot : declared(type)) {
            (slot.isStatic() ? statics : fields).add(slot);
        }
        return new FieldLayout(List.copyOf(fields), List.copyOf(statics));
    }

    private static List<FieldSlot> declared(Class<?> type) {
        List<FieldSlot> slots = new ArrayList<>();
        try {
            for (Field field : Jdk.declaredFields(type)) {
                if (!field.getType().isPrimitive()) {
                    boolean isStatic = Modifier.isStatic(field.getModifiers());
                    long offset = Jdk.offset(field, isStatic);
                    slots.add(new FieldSlot(
                            type.getName(), field.getName(), field.getType().getName(), isStatic, offset));
                }
            }
            return slots;
        } catch (IllegalStateException aFieldTypeIsMissing) {
            return fromClassFile(type);
        }
    }

    /** Reflection fails for the whole class if the type of one field is missing, as with an optional library. */
    private static List<FieldSlot> fromClassFile(Class<?> type) {
        List<FieldSlot> slots = new ArrayList<>();
        ClassVisitor visitor = new ClassVisitor(Opcodes.ASM9) {
            @Override
            public @Nullable FieldVisitor visitField(
                    int access, String name, String descriptor, String generic, Object value) {
                Type held = Type.getType(descriptor);
                boolean isStatic = Modifier.isStatic(access);
                if (held.getSort() >= Type.ARRAY) {
                    (isStatic ? Jdk.staticOffset(type, name, descriptor) : OptionalLong.of(Jdk.offset(type, name)))
                            .ifPresent(offset -> slots.add(
                                    new FieldSlot(type.getName(), name, held.getClassName(), isStatic, offset)));
                }
                return null;
            }
        };
        // Only the defining loader's own file is sure to match the class, and a wrong offset would crash the JVM.
        String file = type.getName().replace('.', '/') + ".class";
        URL url = type.getClassLoader() instanceof URLClassLoader own ? own.findResource(file) : null;
        try (InputStream bytes = LoaderScope.isBerth(type)
                ? type.getResourceAsStream("/" + file)
                : Objects.requireNonNull(url).openStream()) {
            new ClassReader(bytes).accept(visitor, ClassReader.SKIP_CODE);
        } catch (IOException | RuntimeException e) {
            INCOMPLETE.add(type);
            anyIncomplete = true;
        }
        return slots;
    }
}
