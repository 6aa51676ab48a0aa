package dev.berth.core.engine;

import dev.berth.core.config.Log;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.HandlesTypes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs {@link ServletContainerInitializer}s, each with the classes that it asks for. */
public final class Initializers {
    /** An app may bundle another container's engine, as Spring Boot's embedded ones. Berth's own does that work. */
    private static final List<String> OTHER_ENGINES =
            List.of("org.apache.jasper.", "org.apache.tomcat.websocket.", "org.eclipse.jetty.", "io.undertow.");

    private Initializers() {}

    /** Runs those that lib/ and the app list as services, in that order. */
    static void runAll(AppContext context) throws ServletException {
        Set<String> names = new LinkedHashSet<>();
        for (List<Library> group :
                List.of(context.libraries().shared(), context.libraries().ordered())) {
            group.forEach(library ->
                    names.addAll(library.contents().providersOf(ServletContainerInitializer.class.getName())));
        }
        for (String name : names) {
            if (OTHER_ENGINES.stream().noneMatch(name::startsWith)) {
                ServletContainerInitializer initializer = make(context, name);
                initializer.onStartup(classesFor(context, initializer), context.getServletContext());
            }
        }
    }

    /** The classes that its {@code @HandlesTypes} asks for, or null where there are none. */
    public static @Nullable Set<Class<?>> classesFor(AppContext context, ServletContainerInitializer initializer) {
        HandledTypes handledTypes =
                new HandledTypes(context.getClassLoader(), context.libraries().ordered());
        HandlesTypes wanted = initializer.getClass().getAnnotation(HandlesTypes.class);
        try {
            return wanted == null ? null : handledTypes.of(wanted.value());
        } catch (TypeNotPresentException missing) {
            Log.warn(context.getClassLoader() + " gives "
                    + initializer.getClass().getName() + " no classes, since its @HandlesTypes names "
                    + missing.typeName() + ", which is missing.");
            return null;
        }
    }

    private static ServletContainerInitializer make(AppContext context, String name) throws ServletException {
        try {
            return ClassNotLoadable.check(context.getClassLoader(), "The initializer", name)
                    .asSubclass(ServletContainerInitializer.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new ServletException(e);
        }
    }
}
