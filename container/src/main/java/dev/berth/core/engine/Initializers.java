package dev.berth.core.engine;

import dev.berth.core.config.Log;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.HandlesTypes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.jspecify.annotations.Nullable;

/** Runs {@link ServletContainerInitializer}s, each with the classes that it asks for. */
final class Initializers {
    /** An app may bundle another container's engine, as Spring Boot's embedded ones. Berth's own does that work. */
    private static final List<String> OTHER_ENGINES =
            List.of("org.apache.jasper.", "org.apache.tomcat.websocket.", "org.eclipse.jetty.", "io.undertow.");

    private final WebAppContext context;
    private final HandledTypes handledTypes;

    Initializers(WebAppContext context, List<Library> scanned) {
        this.context = context;
        this.handledTypes = new HandledTypes(context.getClassLoader(), scanned);
    }

    /** Runs those that the libraries name as services, in the libraries' order. */
    void runFrom(List<Library> libraries) throws ServletException {
        Set<String> names = new LinkedHashSet<>();
        for (Library library : libraries) {
            names.addAll(library.contents().initializers);
        }
        for (String name : names) {
            if (OTHER_ENGINES.stream().noneMatch(name::startsWith)) {
                ServletContainerInitializer initializer = make(name);
                initializer.onStartup(classesFor(initializer), context.getServletContext());
            }
        }
    }

    /** The classes that its {@code @HandlesTypes} asks for, or null where there are none. */
    @Nullable
    Set<Class<?>> classesFor(ServletContainerInitializer initializer) {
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

    private ServletContainerInitializer make(String name) throws ServletException {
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
