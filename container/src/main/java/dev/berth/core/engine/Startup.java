package dev.berth.core.engine;

import dev.berth.core.loading.AppLoader;
import dev.berth.core.loading.UsedApi;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.ee11.servlet.DecoratingListener;
import org.eclipse.jetty.ee11.webapp.MetaData;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.resource.Resource;
import org.eclipse.jetty.util.resource.ResourceFactory;

/** The steps of one generation's start, in their order. */
final class Startup implements AutoCloseable {
    private final AppLoader loader;
    private final Path root;
    private final Map<Path, String> digests;
    private final SharedLibraries sharedLibraries;
    /** Not the context's own, which a failed start would leave open. */
    private final ResourceFactory.Closeable mounts = ResourceFactory.closeable();

    private volatile List<Library> scanned = List.of();
    private volatile Libraries libraries = Libraries.NONE;

    Startup(AppLoader loader, Path root, Map<Path, String> digests, SharedLibraries sharedLibraries) {
        this.loader = loader;
        this.root = root;
        this.digests = digests;
        this.sharedLibraries = sharedLibraries;
    }

    /**
     * Does on the staged files what a start does before it runs the app's code, and throws what that would. The scan is
     * kept for the real start.
     */
    void check(Path staged, Server server) throws Exception {
        try (Startup trial = new Startup(loader, staged, digests, sharedLibraries)) {
            AppContext context = new AppContext("/", trial, staged, false);
            context.setServer(server);
            context.setClassLoader(loader);
            trial.read(context);
            context.mergeDescriptors();
            new AppComponents(context).checkClasses();
            List<Library> installed = new ArrayList<>();
            for (Library library : trial.libraries.own()) {
                installed.add(
                        new Library(loader.classPath().get(installed.size()), library.isJar(), library.contents()));
            }
            scanned = installed;
        }
    }

    /** Reads classes, descriptors and annotations. None of the app's code runs. */
    void read(AppContext context) throws Exception {
        List<Library> own = scanned.isEmpty() ? Library.of(loader, digests) : scanned;
        libraries = new Libraries(own, readDescriptors(context, own), sharedLibraries.of(loader.shared()));
        addResourcesOfJars(context);
        new AppComponents(context).addDefaults();
        if (!context.getMetaData().isMetaDataComplete()) {
            WebAnnotations.discover(context, libraries.ordered());
        }
    }

    /** Runs after descriptors are merged and the features' initializers have run, and before the app's listeners. */
    void initialize(AppContext context) throws ServletException {
        new AppComponents(context).checkClasses();
        addDefaults(context);

        if (libraries.use(UsedApi.WELD)) {
            // With these two, Weld recognises Jetty and injects into servlets, filters and listeners too.
            context.setAttribute("org.eclipse.jetty.cdi", "CdiDecoratingListener");
            context.addEventListener(new DecoratingListener(context, "org.eclipse.jetty.cdi.decorator"));
        }
        Initializers.runAll(context);
        new AppComponents(context).checkClasses();
    }

    Libraries libraries() {
        return libraries;
    }

    @Override
    public void close() {
        mounts.close();
    }

    private List<Library> readDescriptors(AppContext context, List<Library> own) throws Exception {
        MetaData metaData = context.getMetaData();
        Map<Resource, Library> jars = new HashMap<>();
        List<Library> inOrder = new ArrayList<>();
        for (Library library : own) {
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
        if (Files.exists(webXml)
                || own.stream().anyMatch(library -> library.contents().fragment() != null)) {
            new Descriptors(context).read(webXml, own);
        }
        for (Resource jar : metaData.getWebInfResources(metaData.isOrdered())) {
            inOrder.add(Objects.requireNonNull(jars.get(jar)));
        }
        return inOrder;
    }

    private void addResourcesOfJars(AppContext context) {
        List<Resource> bases = new ArrayList<>(List.of(context.getBaseResource()));
        for (Library library : libraries.own()) {
            if (library.isJar() && library.contents().hasResources()) {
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
                    libraries.ordered().stream()
                            .filter(Library::isJar)
                            .map(jar -> jar.path().getFileName().toString())
                            .toList());
        }
    }
}
