package dev.berth.feature.jsp;

import dev.berth.core.engine.AppContext;
import dev.berth.core.engine.PageFolder;
import jakarta.servlet.GenericServlet;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletConfig;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.ee11.jsp.JettyJspServlet;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.util.IO;
import org.jspecify.annotations.Nullable;

/**
 * The servlet named {@code jsp}. It creates a new Jasper servlet after every edit, because Jasper notices a change only
 * after some seconds, and not at all if the file's modification time stayed the same.
 */
public final class ReloadingJspServlet extends GenericServlet {
    private @Nullable JasperInstance current;

    @Override
    public void init() throws ServletException {
        if (getInitParameter("jspFile") != null) {
            acquire().release();
        }
    }

    @Override
    public void service(ServletRequest request, ServletResponse response) throws ServletException, IOException {
        JasperInstance instance = acquire();
        try (PageFolder ignored = new PageFolder((HttpServletRequest) request)) {
            instance.jasper.service(request, response);
        } finally {
            instance.release();
        }
    }

    @Override
    public synchronized void destroy() {
        if (current != null) {
            current.release();
            current = null;
        }
    }

    private synchronized JasperInstance acquire() throws ServletException {
        AppContext context = (AppContext) ServletContextHandler.getServletContextHandler(getServletContext());
        JasperInstance instance = current;
        if (instance == null || instance.editCount != context.pageEdits()) {
            JspSupport support = context.getBean(JspSupport.class);
            support.prepare();
            instance = new JasperInstance(context.pageEdits(), support.newFolder(), getServletConfig());
            destroy();
            current = instance;
        }
        instance.referenceCount.incrementAndGet();
        return instance;
    }

    /**
     * One Jasper servlet and its folder of compiled pages, used until the next edit. It is destroyed once it has been
     * replaced and its last request has ended.
     */
    private static final class JasperInstance implements ServletConfig {
        final AtomicInteger referenceCount = new AtomicInteger(1);
        final Servlet jasper = new JettyJspServlet();
        final int editCount;
        private final Path folder;
        private final ServletConfig servletConfig;

        JasperInstance(int editCount, Path folder, ServletConfig servletConfig) throws ServletException {
            this.editCount = editCount;
            this.folder = folder;
            this.servletConfig = servletConfig;
            try {
                Files.createDirectories(folder);
            } catch (IOException e) {
                throw new ServletException(e);
            }
            jasper.init(this);
        }

        void release() {
            if (referenceCount.decrementAndGet() == 0) {
                jasper.destroy();
                IO.delete(folder);
            }
        }

        @Override
        public @Nullable String getInitParameter(String name) {
            return name.equals("scratchdir") ? folder.toString() : servletConfig.getInitParameter(name);
        }

        @Override
        public Enumeration<String> getInitParameterNames() {
            return servletConfig.getInitParameterNames();
        }

        @Override
        public String getServletName() {
            return servletConfig.getServletName();
        }

        @Override
        public ServletContext getServletContext() {
            return servletConfig.getServletContext();
        }
    }
}
