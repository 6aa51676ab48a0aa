package dev.berth.core.loading;

import dev.berth.core.config.Settings;
import java.io.IOException;
import java.net.URL;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The loader of one generation. */
public final class AppLoader extends BerthLoader {
    static {
        registerAsParallelCapable();
    }

    private final Queue<String> classNames = new ConcurrentLinkedQueue<>();
    private final OwnCode ownCode;
    private final SharedLoader shared;
    private final List<BerthLoader> searchOrder;
    private volatile Map<Path, String> digests = Map.of();
    private volatile @Nullable Thread preloader;

    /** Makes a loader that has no class path yet. Neither this nor any method here runs the app's code. */
    public AppLoader(String name, Path classes, SharedLoader shared, boolean parentFirst, Settings server) {
        super(name, new ClassPath(List.of(), Map.of(), UnaryOperator.identity()), shared, server);
        this.ownCode = new OwnCode(classes);
        this.shared = shared;
        this.searchOrder = parentFirst ? List.of(shared, this) : List.of(this, shared);
    }

    /**
     * Lets it preload from some of the jars that it is expected to have.
     *
     * @param content gives the place where each can be read
     */
    public void expect(Map<Path, String> jars, UnaryOperator<Path> content) {
        own = new ClassPath(List.copyOf(jars.keySet()), jars, content);
    }

    /**
     * Gives it its class path, unless a class that it has preloaded would not come from the same place there.
     *
     * @param jarDigests what is read from a jar is kept under its digest for later generations
     * @param staged gives the place where each entry lies until {@link #filesInstalled}
     */
    public boolean open(List<Path> classPath, Map<Path, String> jarDigests, UnaryOperator<Path> staged)
            throws IOException {
        ClassPath next = new ClassPath(classPath, jarDigests, staged);
        boolean fits = own.sources().isEmpty() || next.onlyAddsTo(own, this::hasResolved);
        try (ClassPath unneeded = fits ? own : next) {
            if (fits) {
                own = next;
                digests = jarDigests;
                setClassPath(classPath);
            }
        }
        return fits;
    }

    /** Defines and links a class ahead of the start, and does not initialise it. */
    public void preload(String className) {
        preloader = Thread.currentThread();
        try {
            Class<?> type = Class.forName(className, false, this);
            classNames.add(className);
            // Any of these links it, and the JDK keeps what each finds for the frameworks that will ask.
            var unused = List.of(type.getDeclaredConstructors(), type.getDeclaredMethods(), type.getDeclaredFields());
        } catch (ClassNotFoundException | LinkageError | SecurityException e) {
            // The new version may not have this class. If it needs it, its start will say what is wrong.
        } finally {
            preloader = null;
        }
    }

    /** What the next generation should preload, in order. A transformer must see each class, so with one there is none. */
    public List<String> classesInUse() {
        return hasTransformer() ? List.of() : classNames.stream().distinct().toList();
    }

    /** Linking a class loads others. If those were linked in turn, each generation would load more than the last. */
    @Override
    void defined(Class<?> type) {
        if (!Thread.currentThread().equals(preloader)) {
            classNames.add(type.getName());
        }
    }

    /** From now on classes are read from the class path itself. */
    public void filesInstalled() throws IOException {
        try (ClassPath staged = own) {
            own = new ClassPath(classPath(), digests, UnaryOperator.identity());
        }
    }

    @Override
    public @Nullable URL findResource(String name) {
        URL url = super.findResource(name);
        return url == null ? aboveClasses(name) : url;
    }

    @Override
    public Enumeration<URL> findResources(String name) throws IOException {
        Enumeration<URL> urls = super.findResources(name);
        URL above = urls.hasMoreElements() ? null : aboveClasses(name);
        return above == null ? urls : Collections.enumeration(List.of(above));
    }

    /** As on Tomcat, {@code ../web.xml} leads from WEB-INF/classes to WEB-INF. Nothing leads out of the app's root. */
    private @Nullable URL aboveClasses(String name) {
        if (!name.contains("..")) {
            return null;
        }
        try {
            Path classes = classPath().get(0);
            Path root = classes.resolve("../..").normalize();
            Path file = classes.resolve(name).normalize();
            return file.startsWith(root) && file.toRealPath().startsWith(root.toRealPath())
                    ? file.toUri().toURL()
                    : null;
        } catch (IOException | InvalidPathException absent) {
            return null;
        }
    }

    public OwnCode ownCode() {
        return ownCode;
    }

    public SharedLoader shared() {
        return shared;
    }

    @Override
    List<BerthLoader> searchOrder() {
        return searchOrder;
    }
}
