package dev.berth.feature.content;

import static jakarta.servlet.RequestDispatcher.INCLUDE_PATH_INFO;
import static jakarta.servlet.RequestDispatcher.INCLUDE_SERVLET_PATH;

import dev.berth.core.engine.AppContext;
import dev.berth.core.engine.CanonicalUriRequest;
import dev.berth.core.engine.Dispatchers;
import dev.berth.core.engine.Redirects;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.util.Map;
import org.eclipse.jetty.ee11.servlet.ResourceServlet;
import org.eclipse.jetty.server.ResourceService;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/** The servlet named {@code default}. */
public final class StaticFileServlet extends ResourceServlet {
    private static final Map<String, String> DEFAULTS = Map.of(
            "dirAllowed",
            "false",
            // Never memory-map a file, since its disk space would not be freed until a later garbage collection.
            "minMappedFileSize",
            String.valueOf(Integer.MAX_VALUE));

    @Override
    public void init() throws ServletException {
        super.init();
        AppContext context = (AppContext) initContextHandler(getServletContext());
        ResourceService service = getResourceService();
        service.setHttpContentFactory(new SmallFiles(service.getHttpContentFactory(), context::pageEdits));
    }

    @Override
    public @Nullable String getInitParameter(String name) {
        String value = super.getInitParameter(name);
        if (value == null && name.equals("dirAllowed")) {
            // Tomcat's name for the same parameter.
            value = super.getInitParameter("listings");
        }
        return value == null ? DEFAULTS.get(name) : value;
    }

    /**
     * Uses the servlet path as well as the path info. If an app maps this servlet to {@code /static/*}, a request for
     * {@code /static/a.css} gets the file {@code static/a.css} and not {@code a.css}.
     */
    @Override
    protected String getEncodedPathInContext(HttpServletRequest request, boolean included) {
        String path = Dispatchers.pathOf(request);
        if (included && request.getAttribute(INCLUDE_SERVLET_PATH) instanceof String servletPath) {
            path = URIUtil.addPaths(servletPath, (String) request.getAttribute(INCLUDE_PATH_INFO));
        }
        return URIUtil.encodePath(path);
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws ServletException, IOException {
        HttpServletRequest canonical = CanonicalUriRequest.of(request);
        // Jetty is quicker with a response that is not wrapped.
        boolean mayNeedCorrection = request.getHeader("If-Modified-Since") != null
                || request.getHeader("If-None-Match") != null
                || canonical.getRequestURI().contains("%");
        super.doGet(canonical, mayNeedCorrection ? new CorrectedResponse(response) : response);
    }

    /** Serves a file for a POST as for a GET. A forward, an include or an error page is served for any method. */
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
            throws ServletException, IOException {
        if (request.getDispatcherType() != DispatcherType.REQUEST
                || request.getMethod().equals("POST")) {
            doGet(request, response);
        } else {
            super.service(request, response);
        }
    }

    private static final class CorrectedResponse extends HttpServletResponseWrapper {
        CorrectedResponse(HttpServletResponse response) {
            super(response);
        }

        /** When Jetty redirects a folder's URL to add the final slash, it leaves non-ASCII characters unencoded. */
        @Override
        public void setHeader(String name, @Nullable String value) {
            super.setHeader(name, value != null && name.equals("Location") ? Redirects.toAscii(value) : value);
        }

        /** Jetty sends 304 as an error, which drops the Vary and Cache-Control that filters have set. */
        @Override
        public void sendError(int status, String message) throws IOException {
            if (status == SC_NOT_MODIFIED) {
                setStatus(status);
            } else {
                super.sendError(status, message);
            }
        }
    }
}
