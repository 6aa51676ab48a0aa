package dev.berth.feature.naming;

import dev.berth.core.config.Refusal;
import jakarta.annotation.Resource;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.ee11.annotations.AnnotationIntrospector;
import org.eclipse.jetty.ee11.annotations.DeclareRolesAnnotationHandler;
import org.eclipse.jetty.ee11.annotations.MultiPartConfigAnnotationHandler;
import org.eclipse.jetty.ee11.annotations.PostConstructAnnotationHandler;
import org.eclipse.jetty.ee11.annotations.PreDestroyAnnotationHandler;
import org.eclipse.jetty.ee11.annotations.RunAsAnnotationHandler;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.util.DecoratedObjectFactory;
import org.eclipse.jetty.util.Decorator;

/**
 * Injects {@code @Resource} members, and the injection targets that descriptors declare, into each object that the
 * container creates. Jetty handles the other annotations, but its handler for this one supports neither {@code lookup}
 * nor absolute names.
 */
final class Injector implements Decorator {
    private final Map<Class<?>, Map<AccessibleObject, String>> targets = new ConcurrentHashMap<>();
    private final Namespace names;
    private final ClassLoader loader;
    private final AnnotationIntrospector introspector;

    Injector(WebAppContext context, Namespace names) {
        loader = context.getClassLoader();
        this.names = names;
        introspector = new AnnotationIntrospector(context);
        List.<AnnotationIntrospector.IntrospectableAnnotationHandler>of(
                        this::readAnnotations,
                        new RunAsAnnotationHandler(context),
                        new PostConstructAnnotationHandler(context),
                        new PreDestroyAnnotationHandler(context),
                        new DeclareRolesAnnotationHandler(context),
                        new MultiPartConfigAnnotationHandler(context))
                .forEach(introspector::registerHandler);
    }

    /** Adds an injection target from a descriptor, which overrides an annotation on the same member. */
    void addTarget(String className, String property, String name) throws Refusal, ClassNotFoundException {
        Class<?> type = loader.loadClass(className);
        AccessibleObject member = injectableMembers(type).stream()
                .filter(each -> property(each).equals(property))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        className + " has no field or setter " + property + " to take " + name + ".",
                        "Correct the injection-target in web.xml."));
        add(type, member, name);
    }

    /** Makes {@code name} an alias of {@code target}, provided that the target is bound and the name is not. */
    void link(String name, String target) throws Refusal {
        Optional<Object> value = target.isEmpty() ? Optional.empty() : names.find(target);
        if (value.isPresent() && names.find(name).isEmpty()) {
            names.bind(name, value.get());
        }
    }

    @Override
    public <T> T decorate(T object) {
        introspector.introspect(object, DecoratedObjectFactory.getAssociatedInfo());
        for (Class<?> type = object == null ? null : object.getClass(); type != null; type = type.getSuperclass()) {
            targets.getOrDefault(type, Map.of()).forEach((member, name) -> inject(object, member, name));
        }
        return object;
    }

    @Override
    public void destroy(Object object) {}

    private void readAnnotations(Class<?> objectClass) {
        try {
            for (Class<?> type = objectClass; type != null && type != Object.class; type = type.getSuperclass()) {
                for (Resource resource : type.getDeclaredAnnotationsByType(Resource.class)) {
                    link(resource.name(), lookupName(resource));
                }
                for (AccessibleObject member : injectableMembers(type)) {
                    Resource resource = member.getAnnotation(Resource.class);
                    if (resource != null) {
                        String defaultName = type.getName() + "/" + property(member);
                        String name = resource.name().isEmpty() ? defaultName : resource.name();
                        link(name, lookupName(resource));
                        add(type, member, name);
                    }
                }
            }
        } catch (Refusal e) {
            throw new IllegalStateException(e);
        }
    }

    private void add(Class<?> type, AccessibleObject member, String name) {
        member.setAccessible(true);
        targets.computeIfAbsent(type, unused -> new ConcurrentHashMap<>()).putIfAbsent(member, name);
    }

    private void inject(Object object, AccessibleObject member, String name) {
        try {
            if (member instanceof Field field) {
                Optional<Object> value = value(object, name, field.getType());
                if (value.isPresent()) {
                    field.set(object, value.get());
                }
            } else if (member instanceof Method setter) {
                Optional<Object> value = value(object, name, setter.getParameterTypes()[0]);
                if (value.isPresent()) {
                    setter.invoke(object, value.get());
                }
            }
        } catch (Refusal | ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Returns empty if a member of a simple type, such as int or String, has no entry, so that it keeps its initial
     * value. An entry of another simple type is converted: the string "8" can be injected into an int.
     */
    private Optional<Object> value(Object object, String name, Class<?> type) throws Refusal {
        Optional<Object> found = names.find(name);
        boolean isSimple = EntryType.isSimple(type);
        if (found.isEmpty() && isSimple) {
            return found;
        }
        if (found.isPresent() && EntryType.boxed(type).isInstance(found.get())) {
            return found;
        }
        if (found.isPresent() && isSimple && EntryType.isSimple(found.get().getClass())) {
            return Optional.of(EntryType.parse(name, found.get().toString(), type, loader));
        }
        throw new Refusal(
                object.getClass().getName() + " needs the resource " + name + ", a " + type.getName() + ", and "
                        + (found.isEmpty() ? "none is declared." : "what is declared is something else."),
                "Declare it in " + names.settingsFile() + ", as docs/jndi.md shows.");
    }

    private static String lookupName(Resource resource) {
        return resource.lookup().isEmpty() ? resource.mappedName() : resource.lookup();
    }

    private static List<AccessibleObject> injectableMembers(Class<?> type) {
        List<AccessibleObject> members = new ArrayList<>();
        for (Method method : type.getDeclaredMethods()) {
            String name = method.getName();
            if (name.startsWith("set") && name.length() > 3 && method.getParameterCount() == 1 && !method.isBridge()) {
                members.add(method);
            }
        }
        for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isFinal(field.getModifiers())) {
                members.add(field);
            }
        }
        return members;
    }

    private static String property(AccessibleObject member) {
        return member instanceof Method setter
                ? Character.toLowerCase(setter.getName().charAt(3))
                        + setter.getName().substring(4)
                : ((Field) member).getName();
    }
}
