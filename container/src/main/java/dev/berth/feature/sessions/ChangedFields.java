package dev.berth.feature.sessions;

import java.io.IOException;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamField;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How the fields of the classes in one object stream differ from those that the classes have now. */
final class ChangedFields {
    private final Map<String, ObjectStreamClass> written = new HashMap<>();
    private final Set<Class<?>> matchedByName = new HashSet<>();
    private final Map<Class<?>, List<Field>> added = new HashMap<>();

    /** An object can be read without its class only where that was a superclass. */
    private final Set<String> fieldsOfMissingClasses = new HashSet<>();

    /** @param local null unless the class's fields are matched by name */
    void note(ObjectStreamClass descriptor, @Nullable Class<?> local) {
        written.put(descriptor.getName(), descriptor);
        if (local != null) {
            matchedByName.add(local);
        }
    }

    void noteMissing(ObjectStreamClass descriptor) {
        for (ObjectStreamField field : descriptor.getFields()) {
            fieldsOfMissingClasses.add(field.getName());
        }
    }

    void initializeAdded(Object object) throws IOException {
        Class<?> type = object.getClass();
        if (matchedByName.contains(type)) {
            if (!added.containsKey(type)) {
                added.put(type, addedTo(type));
            }
            ObjectFields.initialize(object, added.getOrDefault(type, List.of()));
        }
    }

    /** The JDK drops the value of a field that has moved to a superclass or subclass, so that is refused. */
    private List<Field> addedTo(Class<?> type) throws ObjectFields.Changed {
        List<Field> fields = new ArrayList<>();
        for (Field field : ObjectFields.of(type).values()) {
            Class<?> owner = field.getDeclaringClass();
            if (Serializable.class.isAssignableFrom(owner)
                    && !Modifier.isTransient(field.getModifiers())
                    && !wasWritten(owner, field.getName())) {
                if (hasMoved(type, field.getName())) {
                    throw new ObjectFields.Changed(type, "has its field " + field.getName() + " in another class now");
                }
                fields.add(field);
            }
        }
        return fields;
    }

    private boolean hasMoved(Class<?> type, String field) {
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            ObjectStreamClass local = ObjectStreamClass.lookup(each);
            if (wasWritten(each, field) && (local == null || local.getField(field) == null)) {
                return true;
            }
        }
        return fieldsOfMissingClasses.contains(field);
    }

    private boolean wasWritten(Class<?> type, String field) {
        ObjectStreamClass descriptor = written.get(type.getName());
        return descriptor != null && descriptor.getField(field) != null;
    }
}
