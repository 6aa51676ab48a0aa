package dev.berth.feature.jsp;

import dev.berth.core.engine.Library;
import jakarta.el.ELManager;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.jasper.servlet.JasperInitializer;
import org.apache.jasper.servlet.TldScanner;
import org.apache.tomcat.InstanceManager;
import org.apache.tomcat.SimpleInstanceManager;
import org.apache.tomcat.util.descriptor.tld.TldResourcePath;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;

/** Sets Apache's JSP engine up for one app. */
final class Jasper {
    static {
        // Jasper chooses its logger, JspFactory and default EL implementation once for the whole JVM. Make it do so now
        // with Berth's class loader, so that none of them comes from an app.
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(Jasper.class.getClassLoader());
        try {
            var unusedInitializer = new JasperInitializer();
            var unusedFactory = ELManager.getExpressionFactory();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private Jasper() {}

    /** Installs the instance manager, which is all that a precompiled page needs. */
    static void installRuntime(ServletContext context) {
        if (context.getAttribute(InstanceManager.class.getName()) == null) {
            context.setAttribute(InstanceManager.class.getName(), new SimpleInstanceManager());
        }
    }

    /** Where two libraries have the same URI, the first wins. */
    static void readTagLibraries(ServletContext context, List<Library> libraries) throws ServletException {
        new JasperInitializer() {
            @Override
            protected TldScanner newTldScanner(
                    ServletContext context, boolean namespaces, boolean validate, boolean blockExternal) {
                return new Scanner(context, validate, libraries);
            }
        }.onStartup(null, context);
    }

    /** Reads the tag library descriptors that Berth's own scan found in the jars, so no other jar is opened. */
    private static final class Scanner extends TldScanner {
        private final List<Library> libraries;

        Scanner(ServletContext context, boolean validate, List<Library> libraries) {
            super(context, true, validate, true);
            this.libraries = libraries;
        }

        @Override
        public void scan() throws IOException, SAXException {
            scanJspConfig();
            scanResourcePaths("/WEB-INF/");
            for (Library library : libraries) {
                for (String tld : library.contents().tlds()) {
                    Path file =
                            library.isJar() ? library.path() : library.path().resolve(tld);
                    parseTld(new TldResourcePath(file.toUri().toURL(), null, library.isJar() ? tld : null));
                }
            }
        }

        @Override
        protected void parseTld(TldResourcePath path) throws IOException, SAXException {
            try {
                super.parseTld(path);
            } catch (SAXParseException e) {
                throw new SAXParseException(
                        e.getMessage(), null, path.toExternalForm(), e.getLineNumber(), e.getColumnNumber());
            }
        }
    }
}
