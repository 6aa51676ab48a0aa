package dev.berth.engine;

import dev.berth.config.AppName;
import dev.berth.config.Home;
import dev.berth.config.Settings;
import dev.berth.loading.AppLoader;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.Map;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.server.Server;

/** Makes the Servlet side of each generation. */
public final class Engine {
    private final Server server;

    /** Call this before the server starts: it sets the server's error pages. */
    public Engine(Server server, Home home, Settings settings) {
        this.server = server;
        // The JDK's cache of jar: URLs would keep a retired generation's jars open.
        URLConnection.setDefaultUseCaches("jar", false);
    }

    /** Runs none of the app's code. The generation's name is its loader's, such as {@code shop#3}. */
    public WebApp create(
            String app,
            String generationName,
            Path root,
            Path temp,
            AppLoader loader,
            Map<Path, String> digests,
            Settings appSettings) {
        WebAppContext context = new WebAppContext() {
            @Override
            protected ClassLoader configureClassLoader(ClassLoader given) {
                return given;
            }
        };
        context.setServer(server);
        context.setContextPath(AppName.path(app));
        context.setBaseResourceAsPath(root);
        context.setTempDirectory(temp.toFile());
        context.setTempDirectoryPersistent(true);
        context.setClassLoader(loader);
        context.setDefaultsDescriptor(null);
        context.setThrowUnavailableOnStartupException(true);
        context.setWelcomeFiles(new String[] {"index.html", "index.htm"});
        context.addServlet(org.eclipse.jetty.ee11.servlet.DefaultServlet.class, "/")
                .setInitParameter("dirAllowed", "false");
        context.getSessionHandler().setMaxInactiveInterval(1800);
        return new WebApp(server, context);
    }
}
