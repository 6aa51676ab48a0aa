package dev.berth.feature.leaks.cures;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every cure by its name in the settings, in the order in which they run. */
public final class Cures {
    /** Cures that let the app finish its own work come first, and those that free its memory come last. */
    public static final List<String> NAMES = List.of(
            "shutdown-hooks",
            "closeables",
            "quartz",
            "okio",
            "timers",
            "executors",
            "threads",
            "scheduled-tasks",
            "inherited-context",
            "thread-groups",
            "thread-locals",
            "jdbc-drivers",
            "mbeans",
            "log-handlers",
            "security-providers",
            "image-io",
            "system-properties",
            "defaults",
            "resource-bundles",
            "introspector",
            "class-values",
            "method-handles",
            "stack-traces",
            "log-levels",
            "soft-references",
            "jackson",
            "micrometer",
            "caches",
            "registries",
            "transformers",
            "cleaners",
            "static-fields");

    private static final List<String> FOR_SHUTDOWN = List.of(
            "shutdown-hooks",
            "closeables",
            "quartz",
            "okio",
            "timers",
            "executors",
            "threads",
            "jdbc-drivers",
            "log-handlers");

    private Cures() {}

    /** Those among the named cures that let an app finish its work or release something. The others only remove references. */
    public static List<String> forShutdown(List<String> names) {
        return names.stream().filter(FOR_SHUTDOWN::contains).toList();
    }

    /** Makes the named cures. Checking the settings needs only the names, and so loads none of their classes. */
    static Map<String, Cure> of(List<String> names) {
        Map<String, Cure> cures = new LinkedHashMap<>();
        names.forEach(name -> cures.put(name, create(name)));
        return cures;
    }

    private static Cure create(String name) {
        return switch (name) {
            case "shutdown-hooks" -> new ShutdownHooks();
            case "closeables" -> new Closeables();
            case "transformers" -> new Transformers();
            case "static-fields" -> new StaticFields();
            case "quartz" -> new Quartz();
            case "okio" -> new Okio();
            case "timers" -> new Timers();
            case "executors" -> new ExecutorServices();
            case "threads" -> new PlainThreads();
            case "scheduled-tasks" -> new ScheduledTasks();
            case "inherited-context" -> new InheritedContext();
            case "thread-groups" -> new ThreadGroups();
            case "thread-locals" -> new ThreadLocalValues();
            case "jdbc-drivers" -> new JdbcDrivers();
            case "mbeans" -> new MBeans();
            case "log-handlers" -> new LogHandlers();
            case "security-providers" -> new SecurityProviders();
            case "image-io" -> new ImageIoPlugins();
            case "system-properties" -> new SystemProperties();
            case "defaults" -> new Defaults();
            case "resource-bundles" -> new ResourceBundles();
            case "introspector" -> new BeanInfos();
            case "class-values" -> new ClassValues();
            case "method-handles" -> new MethodHandleCaches();
            case "stack-traces" -> new StackTraces();
            case "log-levels" -> new LogLevels();
            case "soft-references" -> new SoftReferences();
            case "jackson" -> new Jackson();
            case "micrometer" -> new Micrometer();
            case "caches" -> new Caches();
            case "registries" -> new Registries();
            case "cleaners" -> new Cleaners();
            default -> throw new IllegalArgumentException(name);
        };
    }
}
