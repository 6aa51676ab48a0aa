package dev.berth.engine;

import dev.berth.problem.Log;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletContext;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.ee11.servlet.Dispatcher;
import org.eclipse.jetty.ee11.servlet.ServletChannel;
import org.eclipse.jetty.ee11.servlet.ServletContainerInitializerHolder;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.ee11.servlet.ServletHandler.MappedServlet;
import org.eclipse.jetty.ee11.webapp.Configurations;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.http.pathmap.MatchedResource;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ContextRequest;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/** Jetty's context, with Berth's loader, Berth's {@link Startup}, and the specification where Jetty departs from it. */
final class AppContext extends WebAppContext {
    final Jsp jsp;
    final Set<AppRequest> open = ConcurrentHashMap.newKeySet();
    final boolean relativeRedirects;
    private final Startup startup;
    private final Path root;
    private final String encodedPath;

    AppContext(String path, Startup startup, Path root, Path temp, boolean relativeRedirects) {
        super(
                URIUtil.encodePath(path),
                null,
                null,
                RetryingHolder.newHandler(),
                new ErrorPages.OfApp(),
                SESSIONS | SECURITY);
        this.relativeRedirects = relativeRedirects;
        this.startup = startup;
        this.root = root;
        this.encodedPath = path.equals("/") ? "" : URIUtil.encodePath(path);
        this.jsp = new Jsp(getServletContext(), temp);
    }

    /** Jetty would wrap the loader in one of its own, which would then define the app's classes. */
    @Override
    protected ClassLoader configureClassLoader(ClassLoader loader) {
        return loader;
    }

    /** {@link Startup} takes the place of Jetty's configurations, which cost every app every feature. */
    @Override
    protected Configurations newConfigurations() {
        return new Configurations();
    }

    @Override
    public void preConfigure() throws Exception {
        if (!encodedPath.equals(super.getRequestContextPath())) {
            getSessionHandler().setSessionPath(encodedPath);
        }
        super.preConfigure();
        startup.read(this);
    }

    @Override
    protected void startWebapp() throws Exception {
        addServletContainerInitializer(new ServletContainerInitializerHolder((none, api) -> startup.initialize(this)));
        super.startWebapp();
        new Holders(getServletHandler(), getClassLoader()).checkStarted();
    }

    /** Listeners may have added servlets and filters by name. */
    @Override
    public void contextInitialized() throws Exception {
        super.contextInitialized();
        new Holders(getServletHandler(), getClassLoader()).checkClasses();
    }

    @Override
    protected ContextRequest wrapRequest(Request request, Response response) {
        String path = request.getHttpURI().getCanonicalPath();
        String welcome = path.endsWith("/")
                ? WelcomeFiles.find(this, URIUtil.decodePath(getContext().getPathInContext(path)))
                : null;
        return super.wrapRequest(welcome == null ? request : new AppRequest.Welcomed(request, welcome), response);
    }

    @Override
    protected ServletContextRequest newServletContextRequest(
            ServletChannel channel,
            Request request,
            Response response,
            String path,
            MatchedResource<MappedServlet> servlet) {
        AppRequest made = new AppRequest(this, channel, request, response, path, servlet);
        open.add(made);
        Request.addCompletionListener(request, failure -> open.remove(made));
        return made;
    }

    /** As it stands in a request's URI. Jetty would leave accents unencoded, and then no URI would begin with it. */
    @Override
    public String getRequestContextPath() {
        return encodedPath;
    }

    /** Not a permanent move, which a browser would remember after the app has gone. */
    @Override
    protected void handleMovedPermanently(Request request, Response response, Callback callback) {
        HttpURI sent = request.getHttpURI();
        String target = HttpURI.build()
                .path(encodedPath + "/")
                .param(sent.getParam())
                .query(sent.getQuery())
                .asString();
        response.setStatus(HttpStatus.FOUND_302);
        response.getHeaders().put(HttpHeader.LOCATION, target);
        callback.succeeded();
    }

    /** TRACE would echo a request's headers to a script. */
    @Override
    protected boolean handleByContextHandler(
            String path, ContextRequest request, Response response, Callback callback) {
        if (HttpMethod.TRACE.is(request.getMethod())) {
            response.setStatus(HttpStatus.METHOD_NOT_ALLOWED_405);
            callback.succeeded();
            return true;
        }
        return super.handleByContextHandler(path, request, response, callback);
    }

    @Override
    public ServletContextApi newServletContextApi() {
        return new Api();
    }

    private final class Api extends ServletApiContext {
        /** Jetty has no path for a file that does not exist yet, and that is where apps put their uploads. */
        @Override
        public @Nullable String getRealPath(@Nullable String path) {
            try {
                Path real = path == null ? null : Path.of(root.toString(), path).normalize();
                if (path == null || real == null || !real.startsWith(root)) {
                    return null;
                }
                return path.isEmpty() || path.endsWith("/") ? real + File.separator : real.toString();
            } catch (InvalidPathException e) {
                return null;
            }
        }

        @Override
        public @Nullable Set<String> getResourcePaths(String path) {
            Set<String> paths = super.getResourcePaths(path);
            return paths == null || paths.isEmpty() ? null : paths;
        }

        /** Jetty's own would cut the path at the length of the unencoded context path. */
        @Override
        public @Nullable RequestDispatcher getRequestDispatcher(@Nullable String target) {
            if (target == null || !target.startsWith("/")) {
                return null;
            }
            try {
                HttpURI.Mutable uri = HttpURI.build().pathQuery(URIUtil.compactPath(target));
                String path = uri.getDecodedPath();
                return new Dispatcher(AppContext.this, uri.path(encodedPath + uri.getPath()), path);
            } catch (IllegalArgumentException outsideTheApp) {
                return null;
            }
        }

        /** A call into another app would pass by the count of its requests, and so by its drain. */
        @Override
        public @Nullable ServletContext getContext(String path) {
            return AppContext.this.getContextPath().equals(URIUtil.canonicalPath(path)) ? this : null;
        }

        @Override
        public @Nullable String getServletContextName() {
            return getDisplayName();
        }

        @Override
        public String getVirtualServerName() {
            return "berth";
        }

        @Override
        public void log(String message) {
            Log.info(getClassLoader() + " says: " + message);
        }

        @Override
        public void log(String message, @Nullable Throwable thrown) {
            String trace = thrown == null ? "" : StartFailure.trace(thrown).replace("\t", "  ");
            Log.warn(getClassLoader() + " says: " + message, trace.lines().toArray(String[]::new));
        }
    }
}
