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
 * The servlet named {@code jsp}. After an edit it begins afresh, since Jasper notices a change only after some seconds,
 * and not at all where the file kept its time.
 */
public final class ReloadingJspServlet extends GenericServlet {
    private @Nullable Edition current;

    @Override
    public void init() throws ServletException {
        if (getInitParameter("jspFile") != null) {
            enter().leave();
        }
    }

    @Override
    public void service(ServletRequest request, ServletResponse response) throws ServletException, IOException {
        Edition edition = enter();
        try (PageFolder ignored = new PageFolder((HttpServletRequest) request)) {
            edition.jasper.service(request, response);
        } finally {
            edition.leave();
        }
    }

    @Override
    public synchronized void destroy() {
        if (current != null) {
            current.leave();
            current = null;
        }
    }

    private synchronized Edition enter() throws ServletException {
        AppContext context = (AppContext) ServletContextHandler.getServletContextHandler(getServletContext());
        Edition edition = current;
        if (edition == null || edition.number != context.pageEdits()) {
            JspSupport support = context.getBean(JspSupport.class);
            support.prepare();
            edition = new Edition(context.pageEdits(), support.newFolder(), getServletConfig());
            destroy();
            current = edition;
        }
        edition.users.incrementAndGet();
        return edition;
    }

    /** The pages between two edits. They are destroyed once their last request has left. */
    private static final class Edition implements ServletConfig {
        final AtomicInteger users = new AtomicInteger(1);
        final Servlet jasper = new JettyJspServlet();
        final int number;
        private final Path folder;
        private final ServletConfig declared;

        Edition(int number, Path folder, ServletConfig declared) throws ServletException {
            this.number = number;
            this.folder = folder;
            this.declared = declared;
            try {
                Files.createDirectories(folder);
            } catch (IOException e) {
                throw new ServletException(e);
            }
            jasper.init(this);
        }

        void leave() {
            if (users.decrementAndGet() == 0) {
                jasper.destroy();
                IO.delete(folder);
            }
        }

        @Override
        public @Nullable String getInitParameter(String name) {
            return name.equals("scratchdir") ? folder.toString() : declared.getInitParameter(name);
        }

        @Override
        public Enumeration<String> getInitParameterNames() {
            return declared.getInitParameterNames();
        }

        @Override
        public String getServletName() {
            return declared.getServletName();
        }

        @Override
        public ServletContext getServletContext() {
            return declared.getServletContext();
        }
    }
}
