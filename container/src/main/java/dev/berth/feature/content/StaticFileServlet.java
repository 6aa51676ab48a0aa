package dev.berth.feature.content;

import static jakarta.servlet.http.HttpServletResponse.SC_BAD_REQUEST;
import static jakarta.servlet.http.HttpServletResponse.SC_NOT_FOUND;

import dev.berth.core.engine.AppContext;
import dev.berth.core.engine.CanonicalUriRequest;
import dev.berth.core.engine.Dispatchers;
import dev.berth.core.engine.Redirects;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.ServletResponseWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.eclipse.jetty.ee11.servlet.Dispatcher;
import org.eclipse.jetty.ee11.servlet.ResourceServlet;
import org.eclipse.jetty.http.ByteRange;
import org.eclipse.jetty.http.content.HttpContent;
import org.eclipse.jetty.server.ResourceService;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/** The servlet named {@code default}. */
public final class StaticFileServlet extends ResourceServlet {
    private static final String ALLOWED_METHODS = "OPTIONS, GET, HEAD, POST";
    private static final Map<String, String> DEFAULTS = Map.of(
            "etags",
            "true",
            "dirAllowed",
            "false",
            "byteBufferSize",
            "65536",
            // Never memory-map a file: its disk space would be freed only by a garbage collection.
            "minMappedFileSize",
            String.valueOf(Integer.MAX_VALUE));

    @Override
    public void init() throws ServletException {
        super.init();
        AppContext context = (AppContext) initContextHandler(getServletContext());
        ResourceService service = getResourceService();
        service.setHttpContentFactory(
                new FileCache(new TaggedFiles(service.getHttpContentFactory()), context.rootChanges));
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
        return URIUtil.encodePath(Dispatchers.pathBeingServed(request));
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws ServletException, IOException {
        if (request.getDispatcherType() == DispatcherType.INCLUDE || response.getStatus() >= SC_BAD_REQUEST) {
            copy(request, response);
            return;
        }
        HttpServletRequest canonical = CanonicalUriRequest.of(request);
        if (canonical.getRequestURI().endsWith("/") && isUnlistedFolder(request)) {
            response.sendError(SC_NOT_FOUND);
            return;
        }
        if (request.getHeader("Range") != null && !rangeApplies(request)) {
            canonical = new WithoutHeader(canonical, "Range");
        } else if (request.getHeader("Range") != null && isBeyondTheEnd(request)) {
            // Jetty logs a false warning where it sends the error asynchronously.
            canonical = new HttpServletRequestWrapper(canonical) {
                @Override
                public boolean isAsyncSupported() {
                    return false;
                }
            };
        }
        if ("*".equals(request.getHeader("If-Match"))) {
            canonical = new WithoutHeader(canonical, "If-Match");
        }
        // Jetty is quicker with a response that is not wrapped.
        boolean hasEncodedPath = canonical.getRequestURI().contains("%");
        super.doGet(canonical, hasEncodedPath ? new AsciiLocationResponse(response) : response);
    }

    /** Serves a file for a POST as for a GET. A forward, an include or an error page is served for any method. */
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
            throws ServletException, IOException {
        if (request.getDispatcherType() != DispatcherType.REQUEST
                || request.getMethod().equals("POST")) {
            doGet(request, response);
        } else {
            if (!request.getMethod().equals("GET") && !request.getMethod().equals("HEAD")) {
                response.setHeader("Allow", ALLOWED_METHODS);
            }
            super.service(request, response);
        }
    }

    @Override
    protected void doOptions(HttpServletRequest request, HttpServletResponse response) {
        // The Allow header is all of the answer.
    }

    /** An included file or an error page is not what the client asked for, so no range or condition applies to it. */
    private void copy(HttpServletRequest request, HttpServletResponse response) throws IOException {
        boolean included = request.getDispatcherType() == DispatcherType.INCLUDE;
        String path = getEncodedPathInContext(request, included);
        HttpContent content = find(path);
        if (content == null || content.getResource().isDirectory()) {
            if (request.getDispatcherType() == DispatcherType.ERROR) {
                response.sendError(response.getStatus());
            } else {
                doNotFound(request, response, path);
            }
            return;
        }
        if (!included) {
            response.setContentType(content.getContentTypeValue());
        }
        try (InputStream in = content.getResource().newInputStream()) {
            if (hasWriter(response)) {
                InputStream text = BOMInputStream.builder().setInputStream(in).get();
                IOUtils.copy(text, response.getWriter(), response.getCharacterEncoding());
            } else {
                in.transferTo(response.getOutputStream());
            }
        }
    }

    /** Jetty's response for an include would offer a stream all the same, which breaks letters at the end of each write. */
    private static boolean hasWriter(ServletResponse response) throws IOException {
        if (response instanceof ServletResponseWrapper wrapper
                && response.getClass().getEnclosingClass() == Dispatcher.class) {
            return hasWriter(wrapper.getResponse());
        }
        try {
            var unused = response.getOutputStream();
            return false;
        } catch (IllegalStateException e) {
            return true;
        }
    }

    /** Jetty ignores If-Range, and would answer a download that is resumed after a redeploy with the new version's end. */
    private boolean rangeApplies(HttpServletRequest request) throws IOException {
        if (!request.getHeader("Range").regionMatches(true, 0, "bytes=", 0, "bytes=".length())) {
            return false;
        }
        String validator = request.getHeader("If-Range");
        HttpContent content = validator == null ? null : find(getEncodedPathInContext(request, false));
        return content == null
                || validator.equals(content.getETagValue())
                || (validator.equals(content.getLastModified().getValue()) && !TaggedFiles.isInJar(content));
    }

    private boolean isBeyondTheEnd(HttpServletRequest request) throws IOException {
        HttpContent content = find(getEncodedPathInContext(request, false));
        return content != null
                && ByteRange.parse(Collections.list(request.getHeaders("Range")), content.getContentLengthValue())
                        .isEmpty();
    }

    /** Jetty's 403 would tell that the folder exists, and miss the app's page for 404. */
    private boolean isUnlistedFolder(HttpServletRequest request) throws IOException {
        String folder = getEncodedPathInContext(request, false);
        for (String welcome : initContextHandler(getServletContext()).getWelcomeFiles()) {
            if (find(URIUtil.addPaths(folder, URIUtil.encodePath(welcome))) != null) {
                return false;
            }
        }
        return !getResourceService().isDirAllowed();
    }

    private @Nullable HttpContent find(String encodedPath) throws IOException {
        HttpContent content = getResourceService().getHttpContentFactory().getContent(encodedPath);
        return content != null && initContextHandler(getServletContext()).checkAlias(encodedPath, content.getResource())
                ? content
                : null;
    }

    private static final class AsciiLocationResponse extends HttpServletResponseWrapper {
        AsciiLocationResponse(HttpServletResponse response) {
            super(response);
        }

        /** When Jetty redirects a folder's URL to add the final slash, it leaves non-ASCII characters unencoded. */
        @Override
        public void setHeader(String name, @Nullable String value) {
            super.setHeader(name, value != null && name.equals("Location") ? Redirects.toAscii(value) : value);
        }
    }
}
