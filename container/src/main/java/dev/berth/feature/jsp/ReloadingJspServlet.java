package dev.berth.feature.jsp;

import dev.berth.core.engine.AppContext;
import dev.berth.core.engine.PageFolder;
import jakarta.servlet.GenericServlet;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.jsp.PageContext;
import java.io.IOException;
import java.util.Objects;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.util.resource.Resources;
import org.jspecify.annotations.Nullable;

/**
 * The servlet named {@code jsp}. It creates a new Jasper servlet after every edit, because Jasper notices a change only
 * after some seconds, and not at all if the file's modification time stayed the same.
 */
public final class ReloadingJspServlet extends GenericServlet {

    private static final String HANDLED_EXCEPTION = "dev.berth.jsp-exception";

    private volatile @Nullable JasperInstance current;
    private @Nullable String jspFile;

    @Override
    public void init() throws ServletException {
        jspFile = getInitParameter("jspFile");
        support().precompiler.servlets.put(getServletName(), this);
        if (jspFile != null) {
            acquire().release();
        }
    }

    @Override
    public void service(ServletRequest request, ServletResponse response) throws ServletException, IOException {
        HttpServletRequest http = (HttpServletRequest) request;
        String page = pageOf(http);
        if (isFolder(page)) {
            getServletContext().getNamedDispatcher("default").forward(request, response);
            return;
        }
        if (request.getAttribute(PageContext.EXCEPTION) instanceof Throwable handled) {
            // Jasper takes the exception out of the request again when a page's errorPage has run.
            request.setAttribute(HANDLED_EXCEPTION, handled);
        }
        JasperInstance instance = acquire();
        try (PageFolder ignored = new PageFolder(http)) {
            instance.jasper.service(request, response);
        } catch (ServletException thrown) {
            throw instance.withCompileError(page, thrown);
        } finally {
            noteUse(instance, page);
            instance.release();
        }
    }

    void precompile(String page) throws ServletException {
        JasperInstance instance = acquire();
        try {
            instance.precompile(page);
        } finally {
            noteUse(instance, page);
            instance.release();
        }
    }

    @Override
    public synchronized void destroy() {
        replace(null);
    }

    private void replace(@Nullable JasperInstance next) {
        JasperInstance old = current;
        current = next;
        if (old != null) {
            old.release();
        }
    }

    private JasperInstance acquire() throws ServletException {
        while (true) {
            JasperInstance instance = current;
            if (instance == null || instance.editCount != context().rootChanges.edits()) {
                renew(instance);
            } else if (instance.tryAcquire()) {
                return instance;
            }
        }
    }

    private synchronized void renew(@Nullable JasperInstance outdated) throws ServletException {
        if (!Objects.equals(current, outdated)) {
            return; // Another request was quicker.
        }
        support().prepare();
        var instance =
                new JasperInstance(context().rootChanges.edits(), support().newFolder(), getServletConfig());
        try {
            instance.init();
        } finally {
            if (jspFile != null) {
                noteUse(instance, jspFile);
            }
        }
        replace(instance);
    }

    /** A jsp-property-group may map a whole folder here. A page that has been compiled needs no look at the disk. */
    private boolean isFolder(String page) throws IOException {
        JasperInstance instance = current;
        if (jspFile != null || (instance != null && instance.compiled.contains(page))) {
            return false;
        }
        return page.endsWith("/") || Resources.isDirectory(context().getResource(page));
    }

    /** A page that an edit has broken is forgotten, since the next version is no worse for having it too. */
    private void noteUse(JasperInstance instance, String path) {
        if (!instance.compiled.contains(path)) {
            UsedPages.Page page = new UsedPages.Page(getServletName(), path);
            if (instance.hasClassOf(path)) {
                instance.compiled.add(path);
                support().precompiler.compiled.add(page);
            } else {
                support().precompiler.compiled.remove(page);
            }
        }
    }

    /** The page that Jasper will run for this request. */
    private String pageOf(HttpServletRequest request) {
        if (jspFile != null) {
            return jspFile;
        }
        String included = (String) request.getAttribute(RequestDispatcher.INCLUDE_SERVLET_PATH);
        String path = included == null ? request.getServletPath() : included;
        Object rest =
                included == null ? request.getPathInfo() : request.getAttribute(RequestDispatcher.INCLUDE_PATH_INFO);
        return rest == null ? path : path + rest;
    }

    private AppContext context() {
        return (AppContext) ServletContextHandler.getServletContextHandler(getServletContext());
    }

    private JspSupport support() {
        return context().getBean(JspSupport.class);
    }
}
