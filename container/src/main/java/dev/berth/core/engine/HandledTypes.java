package dev.berth.core.engine;

import dev.berth.core.config.Log;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the app's classes that an initializer asks for with {@code @HandlesTypes}. */
final class HandledTypes {
    private final ClassLoader loader;
    private final List<Library> libraries;

    HandledTypes(ClassLoader loader, List<Library> libraries) {
        this.loader = loader;
        this.libraries = libraries;
    }

    /** Null where there are none, as the specification has it. */
    @Nullable
    Set<Class<?>> of(Class<?>[] types) {
        Set<String> names = new TreeSet<>();
        for (Class<?> type : types) {
            // Not the subtypes of annotated classes, as Jetty has it: Jersey would then pick its inner providers.
            names.addAll(type.isAnnotation() ? annotatedWith(type) : subtypesOf(withExternalSubtypes(type)));
        }
        Set<Class<?>> classes = new LinkedHashSet<>();
        for (String name : names) {
            try {
                classes.add(Class.forName(name, false, loader));
            } catch (UnsupportedClassVersionError tooNew) {
                throw tooNew; // To skip it would put an app that answers 404 in place of one that works.
            } catch (ClassNotFoundException | LinkageError e) {
                // Libraries have classes for optional dependencies, which the specification says to pass over.
                if (libraries.stream().anyMatch(each -> !each.isJar() && has(each, name))) {
                    Log.warn(loader + " passes over " + name + ", which cannot be loaded: " + e);
                }
            }
        }
        return classes.isEmpty() ? null : classes;
    }

    private Set<String> annotatedWith(Class<?> annotation) {
        Set<String> names = new TreeSet<>();
        for (Library library : libraries) {
            names.addAll(library.scan().byAnnotation().getOrDefault(annotation.getName(), List.of()));
        }
        return names;
    }

    private Set<String> subtypesOf(Set<String> supertypes) {
        Set<String> found = new TreeSet<>();
        Deque<String> pending = new ArrayDeque<>(supertypes);
        for (String next = pending.poll(); next != null; next = pending.poll()) {
            for (Library library : libraries) {
                for (String subtype : library.scan().bySupertype().getOrDefault(next, List.of())) {
                    if (found.add(subtype)) {
                        pending.add(subtype);
                    }
                }
            }
        }
        return found;
    }

    /** The type, and those of its subtypes that the app extends but does not hold, such as HttpServlet for Servlet. */
    private Set<String> withExternalSubtypes(Class<?> type) {
        Set<String> roots = new TreeSet<>(Set.of(type.getName()));
        if (type.getClassLoader() == loader) {
            return roots;
        }
        Set<String> candidates = new TreeSet<>();
        libraries.forEach(
                library -> candidates.addAll(library.scan().bySupertype().keySet()));
        for (String name : candidates) {
            boolean unrelated = name.startsWith("java.") && !type.getName().startsWith("java.");
            if (!unrelated && libraries.stream().noneMatch(each -> has(each, name)) && isSubtype(name, type)) {
                roots.add(name);
            }
        }
        return roots;
    }

    private boolean isSubtype(String name, Class<?> type) {
        try {
            return type.isAssignableFrom(Class.forName(name, false, loader.getParent()));
        } catch (ClassNotFoundException | LinkageError optionalDependency) {
            return false;
        }
    }

    private static boolean has(Library library, String name) {
        return library.scan().contains(name);
    }
}
