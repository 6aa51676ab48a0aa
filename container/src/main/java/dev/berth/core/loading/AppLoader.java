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
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The loader of one generation. */
public final class AppLoader extends BerthLoader {
    static {
        registerAsParallelCapable();
    }

    private final Map<Path, String> digests;
    private final OwnCode ownCode;
    private final SharedLoader shared;
    private final List<BerthLoader> searchOrder;

    /**
     * Makes the loader, and runs none of the app's code.
     *
     * @param digests of the jars' content; what is read from a jar is kept under its digest for later generations
     * @param staged gives the place where each entry of the class path lies until {@link #filesInstalled}
     */
    public AppLoader(
            String name,
            List<Path> classPath,
            Map<Path, String> digests,
            UnaryOperator<Path> staged,
            SharedLoader shared,
            boolean parentFirst,
            Settings server) {
        super(name, classPath, new ClassPath(classPath, digests, staged), shared, server);
        this.digests = digests;
        this.ownCode = new OwnCode(classPath.get(0));
        this.shared = shared;
        this.searchOrder = parentFirst ? List.of(shared, this) : List.of(this, shared);
    }

    /** Defines and links these classes ahead of the start. It initialises none, so none of their code runs. */
    public void preload(List<String> classNames) {
        for (String name : classNames) {
            try {
                var unusedButLinks = Class.forName(name, false, this).getDeclaredConstructors();
            } catch (ClassNotFoundException | LinkageError | SecurityException e) {
                // The new version may not have this class. If it needs it, its start will say what is wrong.
            }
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
