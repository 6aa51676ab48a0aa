package dev.berth.feature.sessions;

import dev.berth.sessions.SavedForm;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Proxy;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what {@link AttributeOutputStream} wrote, and resolves the app's classes with one generation's loader. */
final class AttributeInputStream extends ObjectInputStream {
    private static final Set<String> PRIMITIVES =
            Set.of("boolean", "byte", "char", "short", "int", "long", "float", "double", "void");

    private final ClassLoader appLoader;

    AttributeInputStream(byte[] bytes, ClassLoader appLoader) throws IOException {
        super(new ByteArrayInputStream(bytes));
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
    protected Class<?> resolveClass(ObjectStreamClass written) throws IOException, ClassNotFoundException {
        ClassLoader loader = readBoolean() ? AttributeInputStream.class.getClassLoader() : appLoader;
        String name = written.getName();
        Class<?> type = PRIMITIVES.contains(name) ? super.resolveClass(written) : load(name, loader);
        if (hasChangedVersion(type, written)) {
            // The JDK would throw InvalidClassException, after which the rest of the stream cannot be read.
            throw new ClassNotFoundException(name + " has changed");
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
    protected @Nullable Object resolveObject(@Nullable Object object) {
        return object instanceof SavedForm form ? form.toFields() : object;
    }

    /** Java serialisation does not compare the serialVersionUID of an array or a record. */
    private static boolean hasChangedVersion(Class<?> type, ObjectStreamClass written) {
        ObjectStreamClass local = ObjectStreamClass.lookup(type);
        return local != null
                && !type.isArray()
                && !type.isRecord()
                && local.getSerialVersionUID() != written.getSerialVersionUID();
    }

    private static Class<?> load(String name, ClassLoader loader) throws ClassNotFoundException {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            throw new ClassNotFoundException(name + " is missing", e);
        }
    }
}
