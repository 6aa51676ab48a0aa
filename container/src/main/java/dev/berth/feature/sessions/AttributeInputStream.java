package dev.berth.feature.sessions;

import dev.berth.sessions.PlainObject;
import dev.berth.sessions.SavedForm;
import dev.berth.sessions.SharedReference;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamField;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what {@link AttributeOutputStream} wrote, and resolves the app's classes with one generation's loader. */
final class AttributeInputStream extends ObjectInputStream implements PlainObject.Input {
    private static final Set<String> PRIMITIVES =
            Set.of("boolean", "byte", "char", "short", "int", "long", "float", "double", "void");

    private final ClassLoader appLoader;
    private final LocalVersionsInput versions;
    private final ChangedFields changedFields = new ChangedFields();
    private final SharedObjects.@Nullable Reader shared;

    AttributeInputStream(InputStream bytes, ClassLoader appLoader, SharedObjects.@Nullable Reader shared)
            throws IOException {
        this(new LocalVersionsInput(bytes, appLoader), appLoader, shared);
    }

    private AttributeInputStream(
            LocalVersionsInput versions, ClassLoader appLoader, SharedObjects.@Nullable Reader shared)
            throws IOException {
        super(versions);
        this.versions = versions;
        this.shared = shared;
        this.appLoader = appLoader;
        enableResolveObject(true);
    }

    Object readValue() throws IOException, ClassNotFoundException {
        Object value = readObject();
        if (value == null) {
            throw new IOException("it was read back as null");
        }
        return value;
    }

    @Override
    public Object readPlain() throws IOException, ClassNotFoundException {
        Class<?> type = load(readUTF(), appLoader);
        try {
            return type.isRecord() ? readRecord(type) : readInstance(type);
        } catch (ClassNotFoundException e) {
            throw e;
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            // Only after this kind of failure can the rest of the stream be read.
            String why = e instanceof InvocationTargetException ? "it threw " + e.getCause() : e.getMessage();
            throw new ClassNotFoundException(type.getName() + " has changed: " + why, e);
        }
    }

    private Object readRecord(Class<?> type) throws IOException, ReflectiveOperationException {
        Map<String, @Nullable Object> values = new HashMap<>();
        for (int left = readInt(); left > 0; left--) {
            values.put(readUTF(), readObject());
        }
        return ObjectFields.newRecord(type, values);
    }

    private Object readInstance(Class<?> type) throws IOException, ReflectiveOperationException {
        Object instance = Internals.allocate(type);
        Internals.resolveEarly(this, instance);
        Map<String, Field> unset = ObjectFields.of(type);
        for (int left = readInt(); left > 0; left--) {
            Field field = unset.remove(readUTF());
            Object value = readObject();
            if (field != null) {
                field.set(instance, value);
            }
        }
        ObjectFields.initialize(instance, List.copyOf(unset.values()));
        return instance;
    }

    @Override
    protected ObjectStreamClass readClassDescriptor() throws IOException, ClassNotFoundException {
        Class<?> local = versions.adoptLocalVersion();
        ObjectStreamClass written = super.readClassDescriptor();
        changedFields.note(written, local);
        return written;
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass written) throws IOException, ClassNotFoundException {
        ClassLoader loader = readBoolean() ? AttributeInputStream.class.getClassLoader() : appLoader;
        String name = written.getName();
        Class<?> type;
        try {
            type = PRIMITIVES.contains(name) ? super.resolveClass(written) : load(name, loader);
        } catch (ClassNotFoundException missing) {
            changedFields.noteMissing(written);
            throw missing;
        }
        ObjectStreamClass local = ObjectStreamClass.lookup(type);
        if (local != null && !type.isArray()) {
            requireCompatible(local, written);
        }
        return type;
    }

    @Override
    @SuppressWarnings("deprecation") // The stream needs the class, and newProxyInstance returns only an instance.
    protected Class<?> resolveProxyClass(String[] names) throws ClassNotFoundException {
        Class<?>[] interfaces = new Class<?>[names.length];
        for (int i = 0; i < names.length; i++) {
            interfaces[i] = load(names[i], appLoader);
        }
        return Proxy.getProxyClass(appLoader, interfaces);
    }

    @Override
    protected @Nullable Object resolveObject(@Nullable Object object) throws IOException {
        if (object instanceof SharedReference reference) {
            return Objects.requireNonNull(shared).get(reference);
        }
        if (object != null) {
            changedFields.initializeAdded(object);
        }
        return object instanceof SavedForm form ? form.toFields() : object;
    }

    /** The JDK would throw InvalidClassException, after which the rest of the stream cannot be read. */
    private static void requireCompatible(ObjectStreamClass local, ObjectStreamClass written)
            throws ClassNotFoundException {
        if (!local.forClass().isRecord() && local.getSerialVersionUID() != written.getSerialVersionUID()) {
            throw new ClassNotFoundException(local.getName() + " has changed its serialVersionUID");
        }
        for (ObjectStreamField field : local.getFields()) {
            ObjectStreamField before = written.getField(field.getName());
            if (before != null
                    && (before.isPrimitive() || field.isPrimitive())
                    && before.getTypeCode() != field.getTypeCode()) {
                throw new ClassNotFoundException(
                        local.getName() + " has changed the type of its field " + field.getName());
            }
        }
    }

    private static Class<?> load(String name, ClassLoader loader) throws ClassNotFoundException {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            throw new ClassNotFoundException(name + " is missing", e);
        }
    }
}
