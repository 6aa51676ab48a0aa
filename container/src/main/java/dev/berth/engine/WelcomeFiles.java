package dev.berth.engine;

import jakarta.servlet.Servlet;
import org.eclipse.jetty.ee11.servlet.ServletHandler.MappedServlet;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.http.pathmap.PathSpecGroup;
import org.eclipse.jetty.util.URIUtil;
import org.eclipse.jetty.util.resource.Resource;
import org.eclipse.jetty.util.resource.Resources;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the welcome file before the request is mapped. Jetty would forward to it from the default servlet: past the
 * file's filters and security constraints, and not at all in an app that maps {@code /} to a servlet of its own.
 */
final class WelcomeFiles {
    private WelcomeFiles() {}

    /** The welcome file for a decoded path that ends in a slash, relative to it. Files come first, then servlets. */
    static @Nullable String find(WebAppContext context, String folder) {
        String[] names = context.getWelcomeFiles();
        if (names == null || group(mapped(context, folder)) != PathSpecGroup.DEFAULT) {
            return null;
        }
        Resource base = context.getBaseResource();
        for (String name : names) {
            if (Resources.isReadableFile(base.resolve(URIUtil.encodePath(URIUtil.addPaths(folder, name))))) {
                return name;
            }
        }
        for (String name : names) {
            MappedServlet mapped = mapped(context, URIUtil.addPaths(folder, name));
            Class<? extends Servlet> servlet =
                    mapped == null ? null : mapped.getServletHolder().getHeldClass();
            boolean needsFile =
                    servlet == StaticFiles.class || (servlet == Pages.class && group(mapped) != PathSpecGroup.EXACT);
            if (group(mapped) != PathSpecGroup.DEFAULT && !needsFile) {
                return name;
            }
        }
        return null;
    }

    private static @Nullable MappedServlet mapped(WebAppContext context, String path) {
        return context.getServletHandler().getMappedServlet(path);
    }

    private static PathSpecGroup group(@Nullable MappedServlet mapped) {
        return mapped == null ? PathSpecGroup.DEFAULT : mapped.getPathSpec().getGroup();
    }
}
