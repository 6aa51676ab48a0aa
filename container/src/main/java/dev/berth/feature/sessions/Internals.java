package dev.berth.feature.sessions;

import dev.berth.core.config.Agent;
import java.io.ObjectInputStream;

/** What passing on an object that is not serialisable needs of the JDK's internals. */
final class Internals {
    private Internals() {}

    /** Makes an instance without running a constructor, as deserialisation does. */
    static Object allocate(Class<?> type) throws ReflectiveOperationException {
        return callUnsafe("allocateInstance", type);
    }

    /** Reading a static field of any other class would run its initialiser. */
    static boolean isInitialized(Class<?> type) throws ReflectiveOperationException {
        return Boolean.FALSE.equals(callUnsafe("shouldBeInitialized", type));
    }

    /** Makes references to the object that is being read lead to this one at once. readResolve is too late for a cycle. */
    static void resolveEarly(ObjectInputStream in, Object resolved) throws ReflectiveOperationException {
        Object handles = Agent.opened(ObjectInputStream.class.getDeclaredField("handles"))
                .get(in);
        Object current = Agent.opened(ObjectInputStream.class.getDeclaredField("passHandle"))
                .get(in);
        Agent.opened(handles.getClass().getDeclaredMethod("setObject", int.class, Object.class))
                .invoke(handles, current, resolved);
    }

    private static Object callUnsafe(String method, Class<?> argument) throws ReflectiveOperationException {
        Class<?> type = Class.forName("jdk.internal.misc.Unsafe");
        Object unsafe = Agent.opened(type.getDeclaredField("theUnsafe")).get(null);
        return Agent.opened(type.getMethod(method, Class.class)).invoke(unsafe, argument);
    }
}
