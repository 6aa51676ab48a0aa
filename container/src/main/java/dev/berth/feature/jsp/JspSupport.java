package dev.berth.feature.jsp;

import dev.berth.core.config.Refusal;
import dev.berth.core.engine.AppContext;
import dev.berth.core.extension.Hooks;
import dev.berth.core.loading.UsedApi;
import jakarta.servlet.ServletException;
import jakarta.servlet.descriptor.JspConfigDescriptor;
import java.beans.Introspector;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Sets Jasper up for one generation, as late as it can. */
final class JspSupport implements Hooks {
    final Precompiler precompiler;
    private final AppContext context;
    private final Path root;
    private final AtomicInteger folderCount = new AtomicInteger();
    private volatile boolean prepared;

    JspSupport(AppContext context, Path root, Precompiler precompiler) {
        this.precompiler = precompiler;
        this.context = context;
        this.root = root;
    }

    /**
     * Reads the tag libraries at start-up only if they may declare listeners, or if the app has its own, which may be
     * malformed. Otherwise they are read when the first page is used.
     */
    void start() throws ServletException {
        if (context.libraries().use(UsedApi.JSP_RUNTIME)) {
            Jasper.installRuntime(context.getServletContext());
        }
        JspConfigDescriptor config = context.getServletContext().getJspConfigDescriptor();
        if ((config != null && !config.getTaglibs().isEmpty())
                || context.libraries().all().stream()
                        .anyMatch(library -> library.contents().tldsHaveListeners())
                || hasTld(root.resolve("WEB-INF").toFile(), true)) {
            prepare();
        }
    }

    synchronized void prepare() throws ServletException {
        if (!prepared) {
            Jasper.installRuntime(context.getServletContext());
            Jasper.readTagLibraries(
                    context.getServletContext(), context.libraries().all());
            prepared = true;
        }
    }

    @Override
    public Duration warmUpTime() {
        return precompiler.longestTime();
    }

    @Override
    public void warmUp() throws Refusal, InterruptedException {
        precompiler.compileAll();
    }

    @Override
    public void beforeSwitch() {
        precompiler.beforeSwitch();
    }

    /**
     * Flushes the JDK's JavaBeans cache, where EL and {@code jsp:useBean} leave references to the app's classes. They
     * would keep its loader alive through no fault of the app.
     */
    @Override
    public void afterStop() {
        precompiler.afterStop();
        if (prepared) {
            Introspector.flushCaches();
        }
    }

    /** A folder for compiled pages that has not been used before. */
    Path newFolder() {
        return context.getTempDirectory()
                .toPath()
                .resolve("jsp")
                .resolve(String.valueOf(folderCount.incrementAndGet()));
    }

    private static boolean hasTld(File folder, boolean isWebInf) {
        File[] files = folder.listFiles();
        return files != null
                && Stream.of(files)
                        .filter(file -> !(isWebInf && List.of("classes", "lib").contains(file.getName())))
                        .anyMatch(file -> file.getName().endsWith(".tld") || hasTld(file, false));
    }
}
