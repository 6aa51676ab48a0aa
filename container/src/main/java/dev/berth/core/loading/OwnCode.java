package dev.berth.core.loading;

import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells the app's own code from that of its libraries, by name. */
public final class OwnCode {
    /** The makers of widely used frameworks, pools, caches, loggers and clients. */
    private static final Pattern KNOWN_LIBRARY = Pattern.compile("(?:java|javax|jakarta|jdk|sun|kotlinx?|scala|groovy"
            + "|reactor|rx|redis|okhttp3|okio|oracle|ch\\.qos|net\\.sf|software\\.amazon"
            + "|com\\.(?:alibaba|amazonaws|codahale|fasterxml|github\\.benmanes|google|mchange|microsoft|mongodb|mysql|sun|zaxxer)"
            + "|io\\.(?:agroal|grpc|lettuce|micrometer|netty|prometheus|reactivex|vertx)"
            + "|org\\.(?:apache|cache2k|eclipse|ehcache|glassfish|h2|hibernate|infinispan|jboss|mariadb|postgresql|slf4j|springframework|vibur)"
            + ")\\..*");

    private static final int DEEPEST_PACKAGE = 20;

    private final File classes;
    private final Map<String, Boolean> byPackage = new ConcurrentHashMap<>();

    OwnCode(Path classes) {
        this.classes = classes.toFile();
    }

    public static boolean isKnownLibrary(String className) {
        return KNOWN_LIBRARY.matcher(className).matches();
    }

    /**
     * Whether the class is in a package of WEB-INF/classes, or close to one. With {@code com.acme.web.Shop} there,
     * {@code com.acme.jobs.Billing} counts too, since it is likely to be in the jar of another module. Where
     * all the code is in jars, all counts that is not a known library's.
     */
    public boolean includes(String className) {
        int dot = className.lastIndexOf('.');
        return dot < 0
                ? new File(classes, className.replaceFirst("[$/].*", "") + ".class").exists()
                : byPackage.computeIfAbsent(className.substring(0, dot), this::isOwnPackage);
    }

    private boolean isOwnPackage(String name) {
        if (!hasClasses(classes, DEEPEST_PACKAGE)) {
            return !isKnownLibrary(name + ".");
        }
        String[] parts = name.split("\\.", -1);
        File nearest = classes;
        int depth = 0;
        while (depth < parts.length && new File(nearest, parts[depth]).isDirectory()) {
            nearest = new File(nearest, parts[depth++]);
        }
        return depth >= Math.min(2, parts.length) && hasClasses(nearest, 2);
    }

    private static boolean hasClasses(File folder, int levels) {
        File[] children = levels == 0 ? null : folder.listFiles();
        return children != null
                && Stream.of(children)
                        .anyMatch(child -> child.getName().endsWith(".class") || hasClasses(child, levels - 1));
    }
}
