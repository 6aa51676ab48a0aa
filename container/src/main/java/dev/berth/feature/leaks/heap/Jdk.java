package dev.berth.feature.leaks.heap;

import static java.lang.invoke.MethodType.methodType;

import dev.berth.core.config.Agent;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * All of this feature's reflection into the JDK. A member that
 * this JDK lacks is an UnsupportedOperationException.
 */
public final class Jdk {
    // The internal Unsafe, unlike the public one, reads records and lambdas, and prints no warning.
    private static final Object UNSAFE = unsafe();
    private static final MethodHandle READ = handle("getReference", methodType(Object.class, Object.class, long.class));
    private static final Method FIELDS = method(Class.class, "getDeclaredFields0", false);
    private static final Method UNINITIALIZED = method(UNSAFE.getClass(), "shouldBeInitialized", Object.class);
    private static final Method OFFSET = method(UNSAFE.getClass(), "objectFieldOffset", field(FieldSlot.class, "name"));
    private static final Method STATIC_OFFSET =
            method(UNSAFE.getClass(), "staticFieldOffset", field(FieldSlot.class, "name"));

    private Jdk() {}

    /** Whether the class came with the JDK. */
    public static boolean defines(Class<?> type) {
        return type.getClassLoader() == null || type.getModule().getLayer() == ModuleLayer.boot();
    }

    /** Returns the JDK's class of this name if it has been initialised. Until then its static fields hold nothing. */
    public static Optional<Class<?>> inUse(String name) {
        try {
            Class<?> type = Class.forName(name, false, ClassLoader.getPlatformClassLoader());
            return isInitialized(type) ? Optional.of(type) : Optional.empty();
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }

    /** Reads a reference field of an object, or a static one if the holder is a class. */
    public static @Nullable Object get(Object holder, String field) {
        return read(holder, slot(holder, field));
    }

    /** Reads a reference field that this JDK is expected to have set. */
    public static Object require(Object holder, String field) {
        Object value = get(holder, field);
        if (value == null) {
            throw new UnsupportedOperationException(field + " is not set");
        }
        return value;
    }

    public static boolean has(Object holder, String field) {
        return FieldLayout.find(holder, field) != null;
    }

    public static void set(Object holder, String field, @Nullable Object value) {
        call(UNSAFE, "putReferenceVolatile", holder, slot(holder, field).offset(), value);
    }

    /** Compares and sets: writes the field only if it still refers to the expected object. */
    public static boolean replace(Object holder, String field, Object expected, @Nullable Object value) {
        return replace(holder, slot(holder, field), expected, value);
    }

    static boolean replace(Object holder, FieldSlot slot, Object expected, @Nullable Object value) {
        return Boolean.TRUE.equals(call(UNSAFE, "compareAndSetReference", holder, slot.offset(), expected, value));
    }

    /** Writes a static long, even a final one. */
    public static void setLong(Class<?> type, String name, long value) {
        Field field = field(type, name);
        if (field.getType() == long.class) {
            call(UNSAFE, "putLongVolatile", type, offset(field, true), value);
        }
    }

    /** Returns an accessible field. Use it for primitives, which {@link #get} cannot read. */
    public static Field field(Class<?> type, String name) {
        try {
            return Agent.opened(type.getDeclaredField(name));
        } catch (NoSuchFieldException e) {
            throw new UnsupportedOperationException(type.getName() + " has no field " + name, e);
        }
    }

    /** Calls a method of an object, or a static one of a class. */
    public static @Nullable Object call(Object target, String name, @Nullable Object... arguments) {
        Class<?> type = target instanceof Class<?> given ? given : target.getClass();
        return invoke(method(type, name, arguments), target, arguments);
    }

    /** Creates an instance with the constructor that has no parameters. */
    public static Object create(Class<?> type) throws ReflectiveOperationException {
        return Agent.opened(type.getDeclaredConstructor()).newInstance();
    }

    public static Method method(Class<?> type, String name, @Nullable Object... arguments) {
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            for (Method method : each.getDeclaredMethods()) {
                if (method.getName().equals(name) && accepts(method.getParameterTypes(), arguments)) {
                    return Agent.opened(method);
                }
            }
        }
        throw new UnsupportedOperationException(type.getName() + " has no method " + name);
    }

    public static @Nullable Object invoke(Method method, Object target, @Nullable Object... arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw new IllegalStateException(method.getName() + " threw " + e.getCause(), e);
        } catch (IllegalAccessException e) {
            throw new UnsupportedOperationException(e.getMessage(), e);
        }
    }

    /** To read a static field, pass the class as the holder: HotSpot keeps static fields in the Class object. */
    public static @Nullable Object read(Object holder, FieldSlot slot) {
        try {
            return (Object) READ.invokeExact(holder, slot.offset());
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    static boolean isInitialized(Class<?> type) {
        return Boolean.FALSE.equals(invoke(UNINITIALIZED, UNSAFE, type));
    }

    /** Includes the fields that reflection hides, such as those of ClassLoader. */
    static Field[] declaredFields(Class<?> type) {
        return invoke(FIELDS, type, false) instanceof Field[] fields ? fields : new Field[0];
    }

    static long offset(Field field, boolean isStatic) {
        return number(invoke(isStatic ? STATIC_OFFSET : OFFSET, UNSAFE, field));
    }

    /**
     * For a class whose fields reflection cannot list. Since Java 26 Unsafe finds only instance fields by name, so this
     * takes the offset from a getter, which it never calls. A field whose type is missing has none, and holds nothing.
     */
    static OptionalLong staticOffset(Class<?> type, String field, String descriptor) {
        try {
            Class<?> held = MethodType.fromMethodDescriptorString("()" + descriptor, type.getClassLoader())
                    .returnType();
            MethodHandle getter =
                    MethodHandles.privateLookupIn(type, MethodHandles.lookup()).findStaticGetter(type, field, held);
            return OptionalLong.of(field(getter.getClass(), "staticOffset").getLong(getter));
        } catch (TypeNotPresentException | LinkageError missing) {
            return OptionalLong.empty();
        } catch (ReflectiveOperationException e) {
            throw new UnsupportedOperationException(type.getName() + "." + field + " has no offset", e);
        }
    }

    /** For an instance field. */
    static long offset(Class<?> type, String field) {
        return number(call(UNSAFE, "objectFieldOffset", type, field));
    }

    private static long number(@Nullable Object value) {
        if (value instanceof Long number) {
            return number;
        }
        throw new UnsupportedOperationException("a field has no offset");
    }

    public static FieldSlot slot(Object holder, String field) {
        FieldSlot slot = FieldLayout.find(holder, field);
        if (slot == null) {
            Class<?> type = holder instanceof Class<?> given ? given : holder.getClass();
            throw new UnsupportedOperationException(type.getName() + " has no field " + field);
        }
        return slot;
    }

    private static boolean accepts(Class<?>[] parameters, @Nullable Object[] arguments) {
        boolean fits = parameters.length == arguments.length;
        for (int i = 0; fits && i < parameters.length; i++) {
            fits = arguments[i] == null || parameters[i].isPrimitive() || parameters[i].isInstance(arguments[i]);
        }
        return fits;
    }

    private static Object unsafe() {
        try {
            return field(Class.forName("jdk.internal.misc.Unsafe"), "theUnsafe").get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JVM has no internal Unsafe", e);
        }
    }

    private static MethodHandle handle(String name, MethodType type) {
        try {
            return MethodHandles.lookup().bind(UNSAFE, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Unsafe has no " + name, e);
        }
    }
}
