package dev.berth.core.engine;

import jakarta.servlet.Servlet;
import jakarta.servlet.UnavailableException;
import java.util.List;
import java.util.regex.Pattern;
import org.eclipse.jetty.ee11.servlet.BaseHolder;
import org.eclipse.jetty.ee11.servlet.ResourceServlet;
import org.eclipse.jetty.ee11.servlet.ServletHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.ee11.servlet.ServletMapping;
import org.eclipse.jetty.ee11.servlet.Source;

/** The app's servlets, filters and listeners, as Jetty holds them. */
final class AppComponents {
    private static final String ANY_JETTY = "org\\.(eclipse|mortbay)\\.jetty(\\.ee\\d+)?";
    private static final Pattern DEFAULT_SERVLET =
            Pattern.compile("(org\\.apache\\.catalina\\.servlets|" + ANY_JETTY + "\\.servlet)\\.DefaultServlet");
    private static final Pattern JSP_SERVLET =
            Pattern.compile("org\\.apache\\.jasper\\.servlet\\.JspServlet|" + ANY_JETTY + "\\.jsp\\.JettyJspServlet");

    private final ServletHandler handler;
    private final ClassLoader loader;
    private final Class<? extends Servlet> fileServlet;
    private final Class<? extends Servlet> jspServlet;

    AppComponents(AppContext context) {
        this.handler = context.getServletHandler();
        this.loader = context.getClassLoader();
        this.fileServlet = context.fileServlet();
        this.jspServlet = context.jspServlet();
    }

    /** In code, since parsing a default descriptor would double the start of a small app. An app may replace both. */
    void addDefaults() {
        addDefault(new ServletHolder("default", fileServlet), "/");
        // The other spellings keep a page's source from being served as a static file.
        addDefault(new ServletHolder("jsp", jspServlet), "*.jsp", "*.jspx", "*.jspf", "*.JSP", "*.JSPX", "*.JSPF");
    }

    /** Jetty would drop the cause where a class is missing, and would link a lazy servlet only on its first request. */
    void checkClasses() {
        for (ServletHolder servlet : handler.getServlets()) {
            String name = servlet.getClassName();
            if (name != null && DEFAULT_SERVLET.matcher(name).matches()) {
                servlet.setHeldClass(fileServlet);
            } else if (name != null && JSP_SERVLET.matcher(name).matches()) {
                servlet.setHeldClass(jspServlet);
            } else if (servlet.isEnabled()) {
                check("The servlet", servlet);
            }
            if (isResourceServlet(servlet)) {
                configureResourceServlet(servlet);
            }
        }
        List.of(handler.getFilters()).forEach(filter -> check("The filter", filter));
        List.of(handler.getListeners()).forEach(listener -> check("The listener", listener));
    }

    /** Jetty lets the app start where a servlet's {@code init} declares it unavailable. */
    void checkStarted() throws UnavailableException {
        for (ServletHolder servlet : handler.getServlets()) {
            if (servlet.getInitOrder() >= 0 && servlet.getUnavailableException() != null) {
                throw servlet.getUnavailableException();
            }
        }
    }

    private boolean isResourceServlet(ServletHolder servlet) {
        Class<?> type = servlet.getHeldClass();
        if (type == null && servlet.getClassName() != null && servlet.isEnabled()) {
            type = ClassNotLoadable.check(loader, "The servlet", servlet.getClassName());
        }
        return type != null && ResourceServlet.class.isAssignableFrom(type);
    }

    /** Jetty's servlet for files must not answer one path with the file of another, whose guards it would skip. */
    private static void configureResourceServlet(ServletHolder servlet) {
        // This matters where WelcomeFiles has not chosen, as when a front controller hands a folder to this servlet.
        servlet.setInitParameter("redirectWelcome", "true");
        if (servlet.getInitParameter("baseResource") == null && servlet.getInitParameter("resourceBase") == null) {
            // Otherwise /static/WEB-INF/web.xml would be the root's WEB-INF/web.xml.
            servlet.setInitParameter("pathInfoOnly", "false");
        }
    }

    private void check(String role, BaseHolder<?> holder) {
        if (holder.getHeldClass() == null && holder.getClassName() != null) {
            var unused = ClassNotLoadable.check(loader, role, holder.getClassName());
        }
    }

    private void addDefault(ServletHolder servlet, String... patterns) {
        servlet.setAsyncSupported(true);
        handler.addServlet(servlet);
        ServletMapping mapping = new ServletMapping(Source.EMBEDDED);
        mapping.setServletName(servlet.getName());
        mapping.setPathSpecs(patterns);
        mapping.setFromDefaultDescriptor(true);
        handler.addServletMapping(mapping);
    }
}
