package dev.berth.core.engine;

import dev.berth.core.config.AppName;
import dev.berth.core.config.Settings;
import dev.berth.core.loading.AppLoader;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.Map;
import org.eclipse.jetty.ee11.webapp.Configurations;
import org.eclipse.jetty.ee11.webapp.FragmentConfiguration;
import org.eclipse.jetty.server.Server;

/** Makes the Servlet side of each generation. */
public final class Engine {
    private final Server server;
    private final SharedLibraries sharedLibraries = new SharedLibraries();

    static {
        // The JDK's cache of jar: URLs would keep a retired generation's jars open.
        URLConnection.setDefaultUseCaches("jar", false);
        // With none known, Jetty would load every configuration on the class path, though Berth uses none of them.
        Configurations.setKnown(FragmentConfiguration.class.getName());
    }

    /** Call this before the server starts: it sets the server's error pages. */
    public Engine(Server server) {
        this.server = server;
        server.setErrorHandler(new ErrorPages.OfServer());
        // Jetty's guesses for these would outrank the app's response-character-encoding.
        server.getMimeTypes().addInferred("text/html", null);
        server.getMimeTypes().addInferred("text/plain", null);
    }

    /** Runs none of the app's code. */
    public WebApp create(
            String app, Path root, Path temp, AppLoader loader, Map<Path, String> digests, Settings appSettings) {
        Startup startup = new Startup(loader, root, digests, sharedLibraries);
        AppContext context =
                new AppContext(AppName.path(app), startup, root, appSettings.get(EngineSettings.RELATIVE_REDIRECTS));
        context.setServer(server);
        context.setTempDirectory(temp.toFile());
        context.setTempDirectoryPersistent(true);
        context.setClassLoader(loader);
        // Otherwise a failed start looks like success, and the app answers 503.
        context.setThrowUnavailableOnStartupException(true);
        String encoding = appSettings.get(EngineSettings.DEFAULT_ENCODING);
        if (!encoding.isEmpty()) {
            context.setDefaultRequestCharacterEncoding(encoding);
            context.setDefaultResponseCharacterEncoding(encoding);
        }
        return new WebApp(server, context, startup, loader);
    }
}
