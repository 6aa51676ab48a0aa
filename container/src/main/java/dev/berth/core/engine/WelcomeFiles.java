package dev.berth.core.engine;

import jakarta.servlet.Servlet;
import org.eclipse.jetty.ee11.servlet.ServletHandler.MappedServlet;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.http.pathmap.PathSpecGroup;
import org.eclipse.jetty.util.URIUtil;

/**
 * Chooses the welcome file before a request or dispatch is mapped. Jetty would forward to it from the default servlet:
 * past the file's filters and security constraints, and not at all in an app that maps {@code /} to a servlet of its own.
 */
public final class WelcomeFiles {
    private WelcomeFiles() {}

    /** The path of a folder's welcome file, where it has one, and otherwise the path itself. Both are decoded. */
    public static String resolve(AppContext context, String path) {
        String[] names = context.getWelcomeFiles();
        if (names == null || !path.endsWith("/") || isAnsweredByServlet(context, path)) {
            return path;
        }
        for (String name : names) {
            if (context.resources.mayBeFile(URIUtil.addPaths(path, name))) {
                return URIUtil.addPaths(path, name);
            }
        }
        for (String name : names) {
            if (isAnsweredByServlet(context, URIUtil.addPaths(path, name))) {
                return URIUtil.addPaths(path, name);
            }
        }
        return path;
    }

    /** Whether the path is mapped, and not just by default, to a servlet that answers it without such a file. */
    private static boolean isAnsweredByServlet(AppContext context, String path) {
        MappedServlet mapped = context.getServletHandler().getMappedServlet(path);
        if (mapped == null || mapped.getPathSpec().getGroup() == PathSpecGroup.DEFAULT) {
            return false;
        }
        ServletHolder holder = mapped.getServletHolder();
        Class<? extends Servlet> servlet = holder.getHeldClass();
        return servlet != context.fileServlet() && (servlet != context.jspServlet() || holder.getForcedPath() != null);
    }
}
