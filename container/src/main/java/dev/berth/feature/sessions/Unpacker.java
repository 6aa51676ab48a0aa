package dev.berth.feature.sessions;

import dev.berth.feature.sessions.SerializedAttributes.Attribute;
import dev.berth.sessions.SavedForm;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the attributes of one session with a generation's loader, and sets apart those that cannot be read. */
final class Unpacker {
    final Map<String, Object> values = new HashMap<>();
    final Map<String, Attribute> unread = new HashMap<>();

    private final ClassLoader loader;

    Unpacker(SerializedAttributes packed, ClassLoader loader, Losses losses) {
        this.loader = loader;
        if (packed.together().length > 0) {
            readTogether(packed);
        }
        for (Attribute attribute : packed.list()) {
            if (!values.containsKey(attribute.name())) {
                readAlone(attribute, losses);
            }
        }
    }

    /** The stream can go on after a missing class, but after no other failure. */
    private void readTogether(SerializedAttributes packed) {
        try (Input in = new Input(packed.together())) {
            for (Attribute attribute : packed.list()) {
                try {
                    if (attribute.shares()) {
                        put(attribute, in.readObject());
                    }
                } catch (ClassNotFoundException ignored) {
                    // It fails again when it is read alone, and is named then.
                }
            }
        } catch (Throwable ignored) {
            // The rest are read alone.
        }
    }

    private void readAlone(Attribute attribute, Losses losses) {
        try (Input in = new Input(attribute.alone())) {
            put(attribute, in.readObject());
        } catch (Throwable failure) {
            unread.put(attribute.name(), attribute);
            losses.notRead(attribute.name(), attribute.type(), failure);
        }
    }

    private void put(Attribute attribute, @Nullable Object value) throws IOException {
        if (value == null) {
            throw new IOException("it was read back as null");
        }
        values.put(attribute.name(), value);
    }

    private final class Input extends ObjectInputStream {
        private static final Set<String> PRIMITIVES =
                Set.of("boolean", "byte", "char", "short", "int", "long", "float", "double", "void");

        Input(byte[] bytes) throws IOException {
            super(new ByteArrayInputStream(bytes));
            enableResolveObject(true);
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass written) throws IOException, ClassNotFoundException {
            ClassLoader owner = readBoolean() ? Unpacker.class.getClassLoader() : loader;
            String name = written.getName();
            Class<?> type = PRIMITIVES.contains(name) ? super.resolveClass(written) : find(name, owner);
            ObjectStreamClass local = ObjectStreamClass.lookup(type);
            if (local != null
                    && !type.isArray()
                    && !type.isRecord()
                    && local.getSerialVersionUID() != written.getSerialVersionUID()) {
                // The JDK would throw InvalidClassException, and give up the whole stream.
                throw new ClassNotFoundException(name + " has changed");
            }
            return type;
        }

        @Override
        @SuppressWarnings("deprecation") // The stream needs the class, and the replacement gives only instances.
        protected Class<?> resolveProxyClass(String[] names) throws ClassNotFoundException {
            Class<?>[] interfaces = new Class<?>[names.length];
            for (int i = 0; i < names.length; i++) {
                interfaces[i] = find(names[i], loader);
            }
            return Proxy.getProxyClass(loader, interfaces);
        }

        @Override
        protected @Nullable Object resolveObject(@Nullable Object part) {
            return part instanceof SavedForm form ? form.toFields() : part;
        }

        private static Class<?> find(String name, ClassLoader owner) throws ClassNotFoundException {
            try {
                return Class.forName(name, false, owner);
            } catch (ClassNotFoundException e) {
                throw new ClassNotFoundException(name + " is missing", e);
            }
        }
    }
}
