package dev.berth.core.engine;

import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.descriptor.JspConfigDescriptor;
import java.beans.Introspector;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** One generation's JSP support. Nothing of Jasper is loaded until a page or a library needs it. */
final class Jsp {
    private final ServletContext context;
    private final Path temp;
    private final AtomicInteger edition = new AtomicInteger();
    private final AtomicInteger folders = new AtomicInteger();
    private List<Library> libraries = List.of();
    private boolean prepared;

    Jsp(ServletContext context, Path temp) {
        this.context = context;
        this.temp = temp;
    }

    /** Tag libraries are read now only if they may add listeners, or are the app's own and so may be malformed. */
    synchronized void start(Path root, List<Library> libraries, boolean needsRuntime) throws ServletException {
        this.libraries = libraries;
        if (needsRuntime) {
            Jasper.installRuntime(context);
        }
        JspConfigDescriptor config = context.getJspConfigDescriptor();
        if ((config != null && !config.getTaglibs().isEmpty())
                || libraries.stream().anyMatch(library -> library.contents().tldsHaveListeners)
                || hasTld(root.resolve("WEB-INF").toFile(), true)) {
            prepare();
        }
    }

    synchronized void prepare() throws ServletException {
        if (!prepared) {
            Jasper.installRuntime(context);
            Jasper.readTagLibraries(context, libraries);
            prepared = true;
        }
    }

    /** EL and {@code jsp:useBean} leave the app's classes in the JDK's cache of beans, through no fault of the app. */
    synchronized void stop() {
        if (prepared) {
            Introspector.flushCaches();
        }
    }

    /** Counts the edits that have been made to the pages. */
    int edition() {
        return edition.get();
    }

    void edited() {
        edition.incrementAndGet();
    }

    /** A folder for compiled pages that has not been used before. */
    Path newFolder() {
        return temp.resolve("jsp").resolve(String.valueOf(folders.incrementAndGet()));
    }

    private static boolean hasTld(File folder, boolean top) {
        File[] files = folder.listFiles();
        return files != null
                && Stream.of(files)
                        .filter(file -> !(top && List.of("classes", "lib").contains(file.getName())))
                        .anyMatch(file -> file.getName().endsWith(".tld") || hasTld(file, false));
    }
}
