package dev.berth.feature.sessions;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and sets the fields of an app's objects by name. */
final class ObjectFields {
    /** A change of a class that its objects cannot follow. The message begins with the name of the class. */
    static final class Changed extends IOException {
        Changed(Class<?> type, String how) {
            super(type.getName() + " " + how);
        }
    }

    private ObjectFields() {}

    /** Its instance fields and inherited ones, sorted. One that a subclass hides has "super." before its name. */
    static Map<String, Field> of(Class<?> type) {
        Map<String, Field> fields = new TreeMap<>();
        for (Class<?> each = type; each != null && !each.getModule().isNamed(); each = each.getSuperclass()) {
            for (Field field : each.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    String name = field.getName();
                    while (fields.containsKey(name)) {
                        name = "super." + name;
                    }
                    field.setAccessible(true);
                    fields.put(name, field);
                }
            }
        }
        return fields;
    }

    /** Gives fields that the old version lacked the values that they have in a new instance, if Berth can make one. */
    static void initialize(Object object, List<Field> added) throws IOException {
        Object model = added.isEmpty() ? null : newInstance(object.getClass());
        if (model == null) {
            return;
        }
        try {
            for (Field field : added) {
                if (Objects.equals(field.get(object), zeroOf(field.getType()))) {
                    if (leadsToOtherFields(field.get(model), model, added)) {
                        throw new Changed(
                                object.getClass(), "has a new field " + field.getName() + " that refers to its others");
                    }
                    field.set(object, field.get(model));
                }
            }
        } catch (IllegalAccessException e) {
            throw new IOException(e);
        }
    }

    /** A view of a list, for example, would go on showing the model's list and not the one that has been read. */
    private static boolean leadsToOtherFields(@Nullable Object value, Object model, List<Field> added)
            throws IOException {
        Set<Object> reached = Collections.newSetFromMap(new IdentityHashMap<>());
        try (var walk = new ObjectOutputStream(OutputStream.nullOutputStream()) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected @Nullable Object replaceObject(@Nullable Object part) {
                if (part == null || part instanceof Class || !reached.add(part)) {
                    return null;
                }
                if (part instanceof Serializable) {
                    return part;
                }
                // A lambda or an inner class may have captured the model. Other objects may lead to a whole library.
                boolean captures =
                        part.getClass().isSynthetic() || part.getClass().getEnclosingClass() != null;
                return captures ? valuesOf(part, of(part.getClass()).values()) : null;
            }
        }) {
            walk.writeObject(value);
        }
        List<Field> others = of(model.getClass()).values().stream()
                .filter(field -> !added.contains(field))
                .toList();
        return reached.contains(model)
                || valuesOf(model, others).stream().anyMatch(other -> mayChange(other) && reached.contains(other));
    }

    /** Two fields may well begin with the same constant. */
    private static boolean mayChange(@Nullable Object value) {
        return (value instanceof Collection || value instanceof Map)
                && !value.getClass().getName().matches(".*(Immutable|Empty).*");
    }

    private static List<@Nullable Object> valuesOf(Object object, Collection<Field> fields) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Field field : fields) {
            try {
                values.add(field.get(object));
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }
        return values;
    }

    static Object newRecord(Class<?> type, Map<String, @Nullable Object> values) throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        Constructor<?> canonical = type.getDeclaredConstructor(
                Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        canonical.setAccessible(true);
        return canonical.newInstance(Stream.of(components)
                .<@Nullable Object>map(each -> values.getOrDefault(each.getName(), zeroOf(each.getType())))
                .toArray());
    }

    private static @Nullable Object newInstance(Class<?> type) {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (ReflectiveOperationException hasNoneThatWorks) {
            return null;
        }
    }

    private static @Nullable Object zeroOf(Class<?> type) {
        return Array.get(Array.newInstance(type, 1), 0);
    }
}
