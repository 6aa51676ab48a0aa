package dev.berth.core.engine;

import jakarta.servlet.Servlet;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.ServletSecurityElement;
import jakarta.servlet.http.HttpServletRequest;
import java.net.MalformedURLException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.Uncheck;
import org.eclipse.jetty.ee11.servlet.ServletChannel;
import org.eclipse.jetty.ee11.servlet.ServletContainerInitializerHolder;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.ee11.servlet.ServletHandler;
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
import org.eclipse.jetty.server.handler.ContextHandler.ScopedContext;
import org.eclipse.jetty.server.handler.ContextRequest;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.URIUtil;
import org.eclipse.jetty.util.resource.Resource;
import org.jspecify.annotations.Nullable;

/** Jetty's context, with Berth's loader, Berth's {@link Startup}, and the specification where Jetty departs from it. */
public final class AppContext extends WebAppContext {

    public final UncaughtErrors errors = new UncaughtErrors();
    public final RootChanges rootChanges = new RootChanges();
    final WebResources resources;
    private final Set<AppRequest> open = ConcurrentHashMap.newKeySet();
    final boolean relativeRedirects;

    final SecuredServlets securedServlets = new SecuredServlets(this);
    private final Startup startup;
    final Path root;
    private final String encodedPath;

    private boolean isTrial;
    private boolean acceptsLatin1Forms;
    private @Nullable String declaredName;

    // Until a feature supplies these two, a file or page is not found. A page never counts as a static file.
    private Class<? extends Servlet> fileServlet = ServletHandler.Default404Servlet.class;
    private Class<? extends Servlet> jspServlet = ServletHandler.Default404Servlet.class;

    AppContext(String path, Startup startup, Path root, boolean relativeRedirects) {
        super(
                URIUtil.encodePath(path),
                null,
                new Constraints(),
                new AppServletHandler(),
                new ErrorPages.OfApp(),
                SESSIONS | SECURITY);
        this.relativeRedirects = relativeRedirects;
        this.startup = startup;
        this.root = root;
        this.encodedPath = path.equals("/") ? "" : URIUtil.encodePath(path);

        // Where a link leads to the home, every file under the root would otherwise count as an alias.
        Path realRoot = Uncheck.get(root::toRealPath);
        setBaseResourceAsPath(realRoot);
        this.resources = new WebResources(realRoot, this::getBaseResource);
    }

    public List<AppRequest> openRequests() {
        return List.copyOf(open);
    }

    public Constraints constraints() {
        return (Constraints) getSecurityHandler();
    }

    /** They are known by the time that the first {@code ServletContainerInitializer} runs. */
    public Libraries libraries() {
        return startup.libraries();
    }

    /** Has a form that names no encoding, and is not UTF-8, read as ISO-8859-1. Call it before the start. */
    public void acceptLatin1Forms() {
        acceptsLatin1Forms = true;
    }

    boolean acceptsLatin1Forms() {
        return acceptsLatin1Forms;
    }

    @Override
    public void setDisplayName(String name) {
        super.setDisplayName(name);
        declaredName = name;
    }

    /** Jetty's display name falls back on the context path. */
    @Nullable
    String declaredName() {
        return declaredName;
    }

    /** Sets the class of the servlet named {@code default}, before the start. */
    public void setFileServlet(Class<? extends Servlet> servlet) {
        fileServlet = servlet;
    }

    Class<? extends Servlet> fileServlet() {
        return fileServlet;
    }

    /** The same for the servlet named {@code jsp}. */
    public void setJspServlet(Class<? extends Servlet> servlet) {
        jspServlet = servlet;
    }

    Class<? extends Servlet> jspServlet() {
        return jspServlet;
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

    /** Applies descriptors and annotations as a start does, in a context that will never start. */
    void mergeDescriptors() throws Exception {
        isTrial = true;
        resolveMetaData();
    }

    /** Jetty takes some settings, such as the session timeout, only from a context that is starting. */
    @Override
    public boolean isStarting() {
        return isTrial || super.isStarting();
    }

    @Override
    protected void startWebapp() throws Exception {
        new RepeatedMappings(getServletHandler()).drop();
        addServletContainerInitializer(new ServletContainerInitializerHolder((none, api) -> startup.initialize(this)));
        super.startWebapp();
        new AppComponents(this).checkStarted();
        securedServlets.addConstraints();
        constraints().index();
        ((AppServletHandler) getServletHandler()).addDecodedFilterPatterns();
    }

    @Override
    public Set<String> setServletSecurity(ServletRegistration.Dynamic servlet, ServletSecurityElement security) {
        return securedServlets.set(servlet, security);
    }

    /** The {@code ServletContext}, and so the JSP engine, finds every file through this. The path is not encoded. */
    @Override
    public @Nullable Resource getResource(@Nullable String path) throws MalformedURLException {
        if (path == null) {
            throw new MalformedURLException();
        }
        return resources.find("/" + path).stream().findFirst().orElse(null);
    }

    /** Jetty asks this for each static file that it is about to serve. */
    @Override
    public boolean checkAlias(String encodedPath, Resource resource) {
        return resources.hasExactName(resource, URIUtil.decodePath(encodedPath));
    }

    /** Listeners may have added servlets and filters by name. */
    @Override
    public void contextInitialized() throws Exception {
        super.contextInitialized();
        new AppComponents(this).checkClasses();
    }

    @Override
    protected ContextRequest wrapRequest(Request request, Response response) {
        return super.wrapRequest(
                AppChannel.provide(this, CanonicalPath.withContextPath(request, encodedPath)), response);
    }

    /** The path that is given to the request here is the one that its constraint, filters and servlet see. */
    @Override
    protected ServletContextRequest newServletContextRequest(
            ServletChannel channel,
            Request request,
            Response response,
            String path,
            MatchedResource<MappedServlet> servlet) {
        // A WebSocket endpoint at a folder's URL is guarded by that path, whatever files the folder holds.
        String target =
                path.endsWith("/") && !AppRequest.isHandshake(request) ? WelcomeFiles.resolve(this, path) : path;
        var mapped = target.equals(path) ? servlet : getServletHandler().getMatchedServlet(target);
        AppRequest made = new AppRequest(this, channel, AppChannel.withoutCache(request), response, target, mapped);
        open.add(made);
        Request.addCompletionListener(request, failure -> open.remove(made));
        return made;
    }

    /** Overridden so that {@link AppChannel} may call it. */
    @Override
    protected void requestInitialized(Request request, HttpServletRequest api) {
        super.requestInitialized(request, api);
    }

    /** Overridden so that {@link AppChannel} may call it. */
    @Override
    protected void requestDestroyed(Request request, HttpServletRequest api) {
        super.requestDestroyed(request, api);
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
    protected ScopedContext newContext() {
        return new AppScope(this);
    }

    @Override
    public ServletContextApi newServletContextApi() {
        return new AppServletContext(this);
    }
}
