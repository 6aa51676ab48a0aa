package dev.berth.core.engine;

import dev.berth.core.loading.AppLoader;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.ee11.servlet.DecoratingListener;
import org.eclipse.jetty.ee11.webapp.MetaData;
import org.eclipse.jetty.util.resource.Resource;
import org.eclipse.jetty.util.resource.ResourceFactory;
import org.jspecify.annotations.Nullable;

/** The steps of one generation's start, in their order. Each feature is set up only if the app uses it. */
final class Startup implements AutoCloseable {
    private final AppLoader loader;
    private final Path root;
    private final Map<Path, String> digests;
    private final SharedLibraries sharedLibraries;
    /** Not the context's own, which a failed start would leave open. */
    private final ResourceFactory.Closeable mounts = ResourceFactory.closeable();

    private List<Library> all = List.of();
    private List<Library> shared = List.of();
    /** The app's classes, then its jars in the order of their fragments, without those that web.xml leaves out. */
    private List<Library> ordered = List.of();

    private volatile @Nullable WebSockets sockets;

    Startup(AppLoader loader, Path root, Map<Path, String> digests, SharedLibraries sharedLibraries) {
        this.loader = loader;
        this.root = root;
        this.digests = digests;
        this.sharedLibraries = sharedLibraries;
    }

    /** Reads classes, descriptors and annotations. None of the app's code runs. */
    void read(AppContext context) throws Exception {
        all = Library.of(loader, digests);
        shared = sharedLibraries.of(loader.shared());
        ordered = readDescriptors(context);
        addResourcesOfJars(context);
        new Holders(context.getServletHandler(), loader).addDefaults();
        if (!context.getMetaData().isMetaDataComplete()) {
            WebAnnotations.discover(context, ordered);
        }
    }

    /** Follows the merging of descriptors and annotations, and comes before the app's listeners. */
    void initialize(AppContext context) throws ServletException {
        new Holders(context.getServletHandler(), loader).checkClasses();
        addDefaults(context);
        Drivers.register(loader.shared(), shared);
        Drivers.register(loader, all);
        if (uses(UsedApi.WELD)) {
            // Weld's signs for Jetty: it then injects into servlets, filters and listeners too.
            context.setAttribute("org.eclipse.jetty.cdi", "CdiDecoratingListener");
            context.addEventListener(new DecoratingListener(context, "org.eclipse.jetty.cdi.decorator"));
        }
        Initializers initializers = new Initializers(context, ordered);
        if (uses(UsedApi.WEBSOCKET)) {
            sockets = new WebSockets(context, initializers);
        }
        context.jsp.start(root, joined(all, shared), uses(UsedApi.JSP_RUNTIME));
        initializers.runFrom(joined(shared, ordered));
        new Holders(context.getServletHandler(), loader).checkClasses();
    }

    /** Follows the start of the app's listeners, filters and servlets. */
    void finish(AppContext context) {
        if (sockets != null) {
            HandshakeFilter.mapLast(context.getServletHandler());
        }
    }

    void closeSockets(Duration grace) {
        WebSockets open = sockets;
        if (open != null) {
            open.close(grace);
        }
    }

    @Override
    public void close() {
        mounts.close();
    }

    private List<Library> readDescriptors(AppContext context) throws Exception {
        MetaData metaData = context.getMetaData();
        Map<Resource, Library> jars = new HashMap<>();
        List<Library> inOrder = new ArrayList<>();
        for (Library library : all) {
            Resource resource = context.getResourceFactory().newResource(library.path());
            if (library.isJar()) {
                jars.put(resource, library);
                metaData.addWebInfResource(resource);
            } else if (Files.isDirectory(library.path())) {
                inOrder.add(library);
                metaData.setWebInfClassesResources(List.of(resource));
            }
        }
        Path webXml = root.resolve("WEB-INF/web.xml");
        if (Files.exists(webXml) || all.stream().anyMatch(library -> library.contents().fragment != null)) {
            new Descriptors(context).read(webXml, all);
        }
        for (Resource jar : metaData.getWebInfResources(metaData.isOrdered())) {
            inOrder.add(Objects.requireNonNull(jars.get(jar)));
        }
        return inOrder;
    }

    private void addResourcesOfJars(AppContext context) {
        List<Resource> bases = new ArrayList<>(List.of(context.getBaseResource()));
        for (Library library : all) {
            if (library.isJar() && library.contents().hasResources) {
                bases.add(mounts.newJarFileResource(library.path().toUri()).resolve("META-INF/resources/"));
            }
        }
        if (bases.size() > 1) {
            context.setBaseResource(ResourceFactory.combine(bases));
        }
    }

    private void addDefaults(AppContext context) {
        if (context.getWelcomeFiles() == null) {
            context.setWelcomeFiles(new String[] {"index.html", "index.htm", "index.jsp"});
        }
        if (context.getDefaultResponseCharacterEncoding() == null && context.getLocaleEncoding("ja") == null) {
            // The specification's own example of what setLocale implies.
            context.addLocaleEncoding("ja", "Shift_JIS");
        }
        if (context.getMetaData().isOrdered()) {
            // The specification wants the jars' names, where Jetty gives their paths.
            context.setAttribute(
                    ServletContext.ORDERED_LIBS,
                    ordered.stream()
                            .filter(Library::isJar)
                            .map(jar -> jar.path().getFileName().toString())
                            .toList());
        }
    }

    private boolean uses(UsedApi feature) {
        return joined(all, shared).stream()
                .anyMatch(library -> library.contents().scan.features.contains(feature));
    }

    private static List<Library> joined(List<Library> first, List<Library> second) {
        List<Library> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}
