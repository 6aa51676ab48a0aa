package dev.berth.feature.naming;

import dev.berth.core.config.Refusal;
import java.util.Hashtable;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.naming.Context;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/**
 * One generation's JNDI names, found through the caller's context class loader and built on first use. Jetty's own
 * namespace shares everything but {@code java:comp} across the JVM, so generations would overwrite each other's names
 * and leak each other's loaders.
 */
public final class Namespace {
    private static final Map<ClassLoader, Namespace> BY_LOADER = new ConcurrentHashMap<>();

    private final String app;
    private final ClassLoader loader;
    private @Nullable BerthNamingContext root;
    private volatile boolean started;

    Namespace(String app, ClassLoader loader) {
        this.app = app;
        this.loader = loader;
        BY_LOADER.put(loader, this);
    }

    /** Code outside any generation gets an empty context, so that {@code ldap:} and {@code rmi:} names still work. */
    @SuppressWarnings("JdkObsolete")
    public static Context ofCaller(@Nullable Hashtable<?, ?> environment) throws NamingException {
        Hashtable<String, Object> copy = new Hashtable<>();
        if (environment != null) {
            environment.forEach((key, value) -> copy.put(key.toString(), value));
        }
        for (ClassLoader each = Thread.currentThread().getContextClassLoader(); each != null; each = each.getParent()) {
            Namespace found = BY_LOADER.get(each);
            if (found != null) {
                return found.root().shallowCopy(copy);
            }
        }
        return BerthNamingContext.root("This thread's context class loader belongs to no running app.")
                .shallowCopy(copy);
    }

    /** A name without a scheme is short for one under {@code java:comp/env}. */
    static String absolute(String name) {
        return name.startsWith("java:") ? name : "java:comp/env/" + name;
    }

    String settingsFile() {
        return settingsFile(app);
    }

    static String settingsFile(String app) {
        return "conf/apps/" + app + ".properties";
    }

    void markStarted() {
        started = true;
    }

    boolean hasRunningGeneration() {
        return BY_LOADER.values().stream().anyMatch(other -> other.app.equals(app) && other.started);
    }

    void bind(String name, Object value) throws Refusal {
        try {
            root().put(absolute(name), value);
        } catch (NamingException e) {
            throw new Refusal(
                    "The JNDI name " + name + " cannot be bound: " + e.getMessage() + ".",
                    "Rename it in " + settingsFile() + " or web.xml.");
        }
    }

    @SuppressWarnings("BanJNDI") // The names are in memory.
    Optional<Object> find(String name) {
        try {
            return Optional.ofNullable(root().lookup(absolute(name)));
        } catch (NamingException absent) {
            return Optional.empty();
        }
    }

    void close() {
        BY_LOADER.remove(loader);
    }

    private synchronized BerthNamingContext root() throws NamingException {
        if (root == null) {
            root = BerthNamingContext.root("It can be declared in " + settingsFile() + ".");
        }
        return root;
    }
}
