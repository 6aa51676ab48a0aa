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
 * One generation's JNDI names, found through the caller's context loader and built when first asked for. Jetty's own
 * keeps all but {@code java:comp} for the whole JVM, where generations would collide and hold each other's loaders.
 */
public final class Namespace {
    private static final Map<ClassLoader, Namespace> LIVE = new ConcurrentHashMap<>();

    private final String app;
    private final ClassLoader loader;
    private @Nullable Folder root;
    private volatile boolean started;

    Namespace(String app, ClassLoader loader) {
        this.app = app;
        this.loader = loader;
        LIVE.put(loader, this);
    }

    /** Code outside any generation gets an empty context, so that its {@code ldap:} or {@code rmi:} names still work. */
    @SuppressWarnings("JdkObsolete")
    public static Context ofCaller(@Nullable Hashtable<?, ?> environment) throws NamingException {
        Hashtable<String, Object> copy = new Hashtable<>();
        if (environment != null) {
            environment.forEach((key, value) -> copy.put(key.toString(), value));
        }
        for (ClassLoader each = Thread.currentThread().getContextClassLoader(); each != null; each = each.getParent()) {
            Namespace found = LIVE.get(each);
            if (found != null) {
                return found.root().shallowCopy(copy);
            }
        }
        return Folder.root("This thread's context class loader belongs to no running app.")
                .shallowCopy(copy);
    }

    /** A name without a scheme is short for one under {@code java:comp/env}. */
    static String full(String name) {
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
        return LIVE.values().stream().anyMatch(other -> other.app.equals(app) && other.started);
    }

    void bind(String name, Object value) throws Refusal {
        try {
            root().put(full(name), value);
        } catch (NamingException e) {
            throw new Refusal(
                    "The JNDI name " + name + " cannot be bound: " + e.getMessage() + ".",
                    "Rename it in " + settingsFile() + " or web.xml.");
        }
    }

    @SuppressWarnings("BanJNDI") // The names are in memory.
    Optional<Object> find(String name) {
        try {
            return Optional.ofNullable(root().lookup(full(name)));
        } catch (NamingException absent) {
            return Optional.empty();
        }
    }

    void close() {
        LIVE.remove(loader);
    }

    private synchronized Folder root() throws NamingException {
        if (root == null) {
            root = Folder.root("It can be declared in " + settingsFile() + ".");
        }
        return root;
    }
}
