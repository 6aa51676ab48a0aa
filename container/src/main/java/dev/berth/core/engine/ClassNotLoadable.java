package dev.berth.core.engine;

/** A class that the start needs could not be loaded. The message says what needed it. */
final class ClassNotLoadable extends RuntimeException {
    private ClassNotLoadable(String neededBy, Throwable cause) {
        super(neededBy, cause);
    }

    /** Loads and links the class but runs none of it. The role is a noun, such as "The servlet". */
    static Class<?> check(ClassLoader loader, String role, String name) {
        try {
            Class<?> type = Class.forName(name, false, loader);
            var unusedMethods = type.getDeclaredMethods();
            var unusedFields = type.getDeclaredFields();
            return type;
        } catch (ClassNotFoundException | LinkageError e) {
            throw new ClassNotLoadable(role + " " + name, e);
        }
    }
}
