package dev.berth.core.loading;

import dev.berth.core.config.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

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
