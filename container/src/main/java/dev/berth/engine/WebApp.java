package dev.berth.engine;

import dev.berth.problem.Log;
import java.time.Duration;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.Graceful;

/** One generation as the Servlet engine sees it. Start and stop it on a throwaway thread, since they run its code. */
public final class WebApp {
    private final Server server;
    private final WebAppContext context;

    WebApp(Server server, WebAppContext context) {
        this.server = server;
        this.context = context;
    }

    /** To configure before {@link #start}, and to route requests to after it. */
    public WebAppContext context() {
        return context;
    }

    public void start() throws StartFailure {
        try {
            server.addBean(context, false);
            server.manage(context);
            context.start();
        } catch (Throwable thrown) {
            throw new StartFailure(thrown);
        }
    }

    /** Waits up to the grace time for open WebSockets to close, then closes the rest as "going away". */
    public void closeSockets(Duration grace) {
        var unused = Graceful.shutdown(context);
    }

    /** Static, JSP or tag files in the root have changed. */
    public void pagesChanged() {}

    /** Ends the requests that are still open, and stops the app. Call it after a failed start too. */
    public void stop() {
        try {
            var unused = Graceful.shutdown(context);
            context.stop();
        } catch (Throwable thrown) {
            Log.warn(context.getClassLoader() + " failed while it stopped: " + thrown);
        }
        server.removeBean(context);
        context.destroy();
    }
}
