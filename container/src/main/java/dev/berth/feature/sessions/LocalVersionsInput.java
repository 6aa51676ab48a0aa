package dev.berth.feature.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectStreamClass;
import java.io.PushbackInputStream;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of an object stream, in which a class that declares no serialVersionUID gets the one that it has now. The
 * JDK derives that number from every method and field, and matches fields by name only where it agrees.
 */
final class LocalVersionsInput extends PushbackInputStream {
    private static final int LONGEST_NAME = 500;

    private final ClassLoader appLoader;

    LocalVersionsInput(InputStream bytes, ClassLoader appLoader) {
        super(bytes, Short.BYTES + LONGEST_NAME + Long.BYTES);
        this.appLoader = appLoader;
    }

    /** Call this where a class descriptor begins, with its name and its number. Returns the class if it has none. */
    @Nullable
    Class<?> adoptLocalVersion() throws IOException {
        byte[] prefix = readNBytes(Short.BYTES);
        int length = Short.toUnsignedInt(ByteBuffer.wrap(prefix).getShort());
        Class<?> adopted = null;
        if (length <= LONGEST_NAME) {
            ByteBuffer rest = ByteBuffer.wrap(readNBytes(length + Long.BYTES));
            ObjectStreamClass local = undeclared(new String(rest.array(), 0, length, UTF_8));
            if (local != null) {
                rest.putLong(length, local.getSerialVersionUID());
                adopted = local.forClass();
            }
            unread(rest.array());
        }
        unread(prefix);
        return adopted;
    }

    /**
     * Null unless it is a serialisable class of the app or of lib/ that declares no number. An anonymous class is named by
     * its place in the source, so another one may have its name by now.
     */
    private @Nullable ObjectStreamClass undeclared(String name) {
        try {
            Class<?> type = Class.forName(name, false, appLoader);
            boolean isGuest = !type.getModule().isNamed()
                    && !type.getModule().equals(getClass().getModule());
            return isGuest && !type.isArray() && !type.isRecord() && !type.isAnonymousClass() && !declaresVersion(type)
                    ? ObjectStreamClass.lookup(type)
                    : null;
        } catch (ClassNotFoundException reportedWhenItIsResolved) {
            return null;
        }
    }

    private static boolean declaresVersion(Class<?> type) {
        try {
            int modifiers = type.getDeclaredField("serialVersionUID").getModifiers();
            return Modifier.isStatic(modifiers) && Modifier.isFinal(modifiers);
        } catch (NoSuchFieldException e) {
            return false;
        }
    }
}
