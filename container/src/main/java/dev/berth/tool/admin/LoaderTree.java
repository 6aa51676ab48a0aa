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
        List<String> berth = List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));
        LoaderNode application =
                permanent("application", ClassLoader.getSystemClassLoader(), berth, container.loaders());
        LoaderNode platform =
                permanent("platform", ClassLoader.getPlatformClassLoader(), List.of(), List.of(application));
        return permanent("bootstrap", null, List.of(), List.of(platform));
    }

    private static LoaderNode permanent(
            String name, @Nullable ClassLoader loader, List<String> classPath, List<LoaderNode> children) {
        return new LoaderNode(name, "permanent", (int) definedBy(loader).count(), classPath, children);
    }

    /** Whether the JDK or Berth has loaded that class, for whomever. */
    static boolean loadedAbove(String name) {
        return Stream.of(null, ClassLoader.getPlatformClassLoader(), ClassLoader.getSystemClassLoader())
                .flatMap(LoaderTree::definedBy)
                .anyMatch(type -> type.getName().equals(name));
    }

    /** getAllLoadedClasses would touch retired classes too, and so keep them alive through a concurrent collection. */
    private static Stream<Class<?>> definedBy(@Nullable ClassLoader loader) {
        return Stream.<Class<?>>of(Agent.instrumentation().getInitiatedClasses(loader))
                .filter(type -> type.getClassLoader() == loader && !type.isArray());
    }
}
