package dev.berth.core.loading;

import dev.berth.core.config.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The loader of one generation. */
public final class AppLoader extends BerthLoader {
    static {
        registerAsParallelCapable();
    }

    private final SharedLoader shared;
    private final List<BerthLoader> searchOrder;

    /**
     * Makes the loader, and runs none of the app's code.
     *
     * @param digests of the jars' content; what is read from a jar is kept under its digest for later generations
     */
    public AppLoader(
            String name,
            List<Path> classPath,
            Map<Path, String> digests,
            SharedLoader shared,
            boolean parentFirst,
            Settings server) {
        super(name, classPath, digests, shared, server);
        this.shared = shared;
        this.searchOrder = parentFirst ? List.of(shared, this) : List.of(this, shared);
    }

    public SharedLoader shared() {
        return shared;
    }

    @Override
    List<BerthLoader> searchOrder() {
        return searchOrder;
    }
}
