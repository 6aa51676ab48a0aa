package dev.berth.feature.naming;

import dev.berth.core.config.Log;
import dev.berth.core.engine.Library;
import java.sql.Driver;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** DriverManager looks for JDBC drivers once in the life of a JVM, so it would miss those of every later generation. */
final class Drivers {
    private Drivers() {}

    /** Lets the drivers of this loader register themselves, with it as the context loader. */
    static void register(ClassLoader loader, List<Library> libraries) {
        if (libraries.stream()
                .allMatch(library ->
                        library.contents().providersOf("java.sql.Driver").isEmpty())) {
            return;
        }
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            ServiceLoader.load(Driver.class, loader).forEach(driver -> {});
        } catch (ServiceConfigurationError | LinkageError e) {
            Log.warn(loader + " has a JDBC driver that cannot be loaded: " + e);
        } finally {
            thread.setContextClassLoader(before);
        }
    }
}
