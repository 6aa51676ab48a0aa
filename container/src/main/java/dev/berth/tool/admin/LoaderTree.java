package dev.berth.tool.admin;

import dev.berth.core.config.Agent;
import dev.berth.core.deploy.Container;
import dev.berth.core.deploy.LoaderStatus;
import dev.berth.core.verdict.Retired;
import dev.berth.core.verdict.Verdict;
import dev.berth.tool.admin.Reports.Loader;
import java.io.File;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The loaders from bootstrap down, with those that are retired but not yet unloaded. */
final class LoaderTree {
    private LoaderTree() {}

    static Loader of(Container container) {
        List<String> berth = List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));
        Loader application = permanent("application", ClassLoader.getSystemClassLoader(), berth, own(container));
        Loader platform = permanent("platform", ClassLoader.getPlatformClassLoader(), List.of(), List.of(application));
        return permanent("bootstrap", null, List.of(), List.of(platform));
    }

    /** The shared loaders, each with its generations. */
    private static List<Loader> own(Container container) {
        List<LoaderStatus> all = new ArrayList<>(container.loaders());
        for (Retired each : container.retired()) {
            if (each.verdict() != Verdict.UNLOADED) {
                all.add(new LoaderStatus(
                        each.name(),
                        each.parent(),
                        each.verdict().toString(),
                        each.classes(),
                        each.classPath().stream().map(url -> entry(url, each)).toList()));
            }
        }
        // A loader that retired between the two questions is in both answers.
        Map<String, LoaderStatus> byName = new LinkedHashMap<>();
        all.forEach(each -> byName.put(each.name() + " in " + each.parent(), each));
        return byName.values().stream()
                .filter(each -> !each.parent().contains("#"))
                .map(shared -> node(
                        shared,
                        byName.values().stream()
                                .filter(each -> each.parent().equals(shared.name()))
                                .map(each -> node(each, List.of()))
                                .toList()))
                .toList();
    }

    /** An entry as it was shown while its loader was open, since the private copy that the URL names is gone. */
    private static String entry(String url, Retired retired) {
        String path = URI.create(url).getPath().replaceFirst("/$", "");
        return retired.parent().contains("#")
                ? path.replaceFirst(".*/WEB-INF/", "WEB-INF/")
                : path.replaceFirst(".*/", "lib/");
    }

    private static Loader node(LoaderStatus loader, List<Loader> children) {
        return new Loader(loader.name(), loader.state(), loader.classes(), loader.classPath(), children);
    }

    private static Loader permanent(
            String name, @Nullable ClassLoader loader, List<String> classPath, List<Loader> children) {
        return new Loader(name, "permanent", (int) definedBy(loader).count(), classPath, children);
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
