package dev.berth.feature.sessions;

import dev.berth.core.config.Agent;
import dev.berth.core.loading.AppLoader;
import jakarta.servlet.Filter;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletContextListener;
import java.io.NotSerializableException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jetty.ee11.servlet.FilterHolder;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.jspecify.annotations.Nullable;

/** Tells an app's data objects, which may be copied although they are not serialisable, from its live things. */
final class PlainData {
    private static final List<Class<?>> LIVE_TYPES = List.of(
            AutoCloseable.class,
            Runnable.class,
            Executor.class,
            Servlet.class,
            Filter.class,
            ServletContextListener.class);
    private static final Pattern SERVICE_NAME =
            Pattern.compile(".+(?:Service|Repository|Dao|DAO|Controller|Factory|Pool)(?:Impl)?");
    private static final Pattern SERVICE_ANNOTATION = Pattern.compile(
            "Service|Component|Repository|(?:Rest)?Controller|Configuration|Singleton|ApplicationScoped|Stateless");
    private static final Pattern NARROWER_SCOPE = Pattern.compile("Scope|(?:Session|View|Conversation)Scoped?");
    private static final long SINGLETONS_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final WebAppContext context;
    private final Map<Class<?>, Optional<String>> byClass = new ConcurrentHashMap<>();
    private IdentityHashMap<Object, String> singletons = new IdentityHashMap<>();
    private long singletonsExpire = System.nanoTime();

    /** Its message is a whole clause, where the JDK's is only a class name. */
    static final class LiveThing extends NotSerializableException {
        LiveThing(Object object, String why) {
            super(object.getClass().getName() + " " + why);
        }
    }

    PlainData(WebAppContext context) {
        this.context = context;
    }

    void check(Object object) throws LiveThing {
        Optional<String> why = byClass.computeIfAbsent(object.getClass(), this::reasonAgainst);
        if (why.isPresent()) {
            throw new LiveThing(object, why.get());
        }
        String holder = object instanceof Record ? null : singletons().get(object);
        if (holder != null) {
            throw new LiveThing(object, "belongs to the whole app, which keeps it in " + holder);
        }
    }

    private Optional<String> reasonAgainst(Class<?> type) {
        for (Class<?> each = type;
                each != null && each != Object.class && each != Record.class;
                each = each.getSuperclass()) {
            if (!isOwn(each) || each.isAnonymousClass() || each.isSynthetic()) {
                return Optional.of("is not serialisable");
            }
        }
        List<String> annotations = Stream.of(type.getAnnotations())
                .map(each -> each.annotationType().getSimpleName())
                .toList();
        boolean isPerUser = type.isRecord() || annotations.stream().anyMatch(NARROWER_SCOPE.asMatchPredicate());
        boolean isService = SERVICE_NAME.matcher(type.getSimpleName()).matches()
                || annotations.stream().anyMatch(SERVICE_ANNOTATION.asMatchPredicate());
        return (isService && !isPerUser) || LIVE_TYPES.stream().anyMatch(live -> live.isAssignableFrom(type))
                ? Optional.of("is a service, and no data")
                : Optional.empty();
    }

    private boolean isOwn(Class<?> type) {
        return type.getClassLoader() instanceof AppLoader loader
                && loader.ownCode().includes(type.getName());
    }

    /** The app's objects in its static fields, context attributes and components, and those in their fields. */
    private synchronized IdentityHashMap<Object, String> singletons() {
        if (System.nanoTime() - singletonsExpire >= 0) {
            IdentityHashMap<Object, String> found = new IdentityHashMap<>();
            for (Class<?> type : Agent.instrumentation().getInitiatedClasses(context.getClassLoader())) {
                if (!type.isArray() && isOwn(type)) {
                    addStatics(type, found);
                }
            }
            for (String name : context.getContext().getAttributeNameSet()) {
                add(context.getContext().getAttribute(name), "the context attribute " + name, found);
            }
            for (ServletHolder each : context.getServletHandler().getServlets()) {
                add(each.getServletInstance(), "a servlet", found);
            }
            for (FilterHolder each : context.getServletHandler().getFilters()) {
                add(each.getFilter(), "a filter", found);
            }
            context.getEventListeners().forEach(each -> add(each, "a listener", found));
            singletons = found;
            singletonsExpire = System.nanoTime() + SINGLETONS_NANOS;
        }
        return singletons;
    }

    private void addStatics(Class<?> type, IdentityHashMap<Object, String> found) {
        try {
            for (Field field : Internals.isInitialized(type) ? type.getDeclaredFields() : new Field[0]) {
                if (Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                    add(field.get(null), type.getName() + "." + field.getName(), found);
                }
            }
        } catch (ReflectiveOperationException | LinkageError aFieldTypeIsMissing) {
            // Its objects are judged by their classes alone.
        }
    }

    private void add(@Nullable Object object, String holder, IdentityHashMap<Object, String> found) {
        if (object != null && isOwn(object.getClass()) && found.putIfAbsent(object, holder) == null) {
            try {
                for (Field field : ObjectFields.of(object.getClass()).values()) {
                    Object held = field.get(object);
                    if (held != null && isOwn(held.getClass())) {
                        found.putIfAbsent(held, field.getDeclaringClass().getName() + "." + field.getName());
                    }
                }
            } catch (IllegalAccessException | LinkageError aFieldTypeIsMissing) {
                // As above.
            }
        }
    }
}
