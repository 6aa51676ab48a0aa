package dev.berth.tool.admin;

import dev.berth.core.config.Agent;
import dev.berth.core.deploy.Container;
import dev.berth.core.verdict.LoaderNode;
import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The loaders from bootstrap down, with those that are retired but not yet unloaded. */
final class LoaderTree {
    private LoaderTree() {}

    static LoaderNode of(Container container) {
        List<String> berthClassPath =
                List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));
        LoaderNode application =
                permanent("application", ClassLoader.getSystemClassLoader(), berthClassPath, container.loaders());
        LoaderNode platform =
                permanent("platform", ClassLoader.getPlatformClassLoader(), List.of(), List.of(application));
        return permanent("bootstrap", null, List.of(), List.of(platform));
    }

    private static LoaderNode permanent(
            String name, @Nullable ClassLoader loader, List<String> classPath, List<LoaderNode> children) {
        return new LoaderNode(name, "permanent", (int) definedBy(loader).count(), classPath, children);
    }

    /** Whether the bootstrap, platform or application loader has loaded the class, no matter who asked for it. */
    static boolean isLoadedByJdkOrBerth(String name) {
        return Stream.of(null, ClassLoader.getPlatformClassLoader(), ClassLoader.getSystemClassLoader())
                .flatMap(LoaderTree::definedBy)
                .anyMatch(type -> type.getName().equals(name));
    }

    /**
     * Avoids getAllLoadedClasses, which would also touch the classes of retired loaders and so keep them alive through
     * a concurrent garbage collection.
     */
    private static Stream<Class<?>> definedBy(@Nullable ClassLoader loader) {
        return Stream.<Class<?>>of(Agent.instrumentation().getInitiatedClasses(loader))
                .filter(type -> type.getClassLoader() == loader && !type.isArray());
    }
}
