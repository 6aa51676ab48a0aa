package dev.berth.core.engine;

import dev.berth.core.config.Log;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Set;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.util.URIUtil;
import org.eclipse.jetty.util.resource.Resource;
import org.jspecify.annotations.Nullable;

/** The {@code ServletContext} that an app sees, where Berth departs from Jetty's. */
final class AppServletContext extends WebAppContext.ServletApiContext {
    private final AppContext context;

    AppServletContext(AppContext context) {
        context.super();
        this.context = context;
    }

    /** Jetty has no path for a file that does not exist yet, and that is where apps put their uploads. */
    @Override
    public @Nullable String getRealPath(@Nullable String path) {
        try {
            Path real =
                    path == null ? null : Path.of(context.root.toString(), path).normalize();
            if (path == null || real == null || !real.startsWith(context.root)) {
                return null;
            }
            return path.isEmpty() || path.endsWith("/") ? real + File.separator : real.toString();
        } catch (InvalidPathException e) {
            return null;
        }
    }

    /** A file's URL begins with the root as {@link #getRealPath} spells it, and not with where its links lead. */
    @Override
    public @Nullable URL getResource(@Nullable String path) throws MalformedURLException {
        Resource found = context.getResource(path);
        if (found == null || !"file".equals(found.getURI().getScheme())) {
            return found == null ? null : found.getURI().toURL();
        }
        return Path.of(context.root.toString(), path).normalize().toUri().toURL();
    }

    @Override
    public @Nullable InputStream getResourceAsStream(@Nullable String path) {
        try {
            Resource found = context.getResource(path);
            return found == null || found.isDirectory() ? null : found.newInputStream();
        } catch (IOException e) {
            return null;
        }
    }

    @Override
    public @Nullable Set<String> getResourcePaths(@Nullable String path) {
        Set<String> paths = path == null ? Set.of() : context.resources.list("/" + path);
        return paths.isEmpty() ? null : paths;
    }

    @Override
    public @Nullable RequestDispatcher getRequestDispatcher(@Nullable String target) {
        try {
            return target == null ? null : Dispatchers.to(context, PageFolder.encodeIn(target));
        } catch (IllegalArgumentException refused) {
            return null;
        }
    }

    @Override
    public <T extends Servlet> T createServlet(Class<T> type) throws ServletException {
        context.securedServlets.noteCreated(type);
        return super.createServlet(type);
    }

    /** A call into another app would pass by the count of its requests, and so by its drain. */
    @Override
    public @Nullable ServletContext getContext(String path) {
        return context.getContextPath().equals(URIUtil.canonicalPath(path)) ? this : null;
    }

    @Override
    public @Nullable String getServletContextName() {
        return context.declaredName();
    }

    @Override
    public String getVirtualServerName() {
        return "berth";
    }

    @Override
    public void log(String message) {
        Log.info(context.getClassLoader() + " says: " + message);
    }

    @Override
    public void log(String message, @Nullable Throwable thrown) {
        String trace = thrown == null ? "" : StartFailure.trace(thrown).replace("\t", "  ");
        Log.warn(context.getClassLoader() + " says: " + message, trace.lines().toArray(String[]::new));
    }
}
