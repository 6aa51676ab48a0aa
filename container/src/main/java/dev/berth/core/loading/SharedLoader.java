package dev.berth.core.loading;

import dev.berth.core.config.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The loader of {@code lib/}, and the parent of every app's loader. */
public final class SharedLoader extends BerthLoader {
    static {
        registerAsParallelCapable();
    }

    private final List<BerthLoader> searchOrder = List.of(this);

    public SharedLoader(String name, List<Path> jars, Settings server) {
        super(
                name,
                new ClassPath(jars, Map.of(), UnaryOperator.identity()),
                SharedLoader.class.getClassLoader(),
                server);
        setClassPath(jars);
    }

    @Override
    List<BerthLoader> searchOrder() {
        return searchOrder;
    }
}
