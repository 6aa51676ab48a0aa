package dev.berth.core.engine;

import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.loading.AppLoader;
import dev.berth.core.verdict.Heap;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.Graceful;

/** One generation as the Servlet engine sees it. Start and stop it on a throwaway thread, since they run its code. */
public final class WebApp {
    private final Server server;
    private final AppContext context;
    private final Startup startup;
    private final AppLoader loader;
    private volatile boolean started;
    private volatile boolean running;

    WebApp(Server server, AppContext context, Startup startup, AppLoader loader) {
        this.server = server;
        this.context = context;
        this.startup = startup;
        this.loader = loader;
    }

    /** To configure before {@link #start}, and to route requests to after it. */
    public AppContext context() {
        return context;
    }

    /** Fails where the descriptors, annotations or classes in the staged folder would fail the start. */
    public void check(Path staged) throws StartFailure {
        Thread.currentThread().setContextClassLoader(loader);
        try {
            startup.check(staged, server);
        } catch (Throwable thrown) {
            throw StartFailure.of(thrown, loader);
        }
    }

    public void start() throws Refusal {
        started = true;
        try {
            // Only as a managed bean do its HTTP sessions expire, and does an id die when it is changed.
            server.addBean(context, false);
            server.manage(context);
            context.start();
            running = true;
        } catch (Throwable thrown) {
            // This comes before all that needs the heap, such as loading a class.
            Heap.releaseReserve();
            throw OutOfHeap.caused(thrown) ? new OutOfHeap() : StartFailure.of(thrown, loader);
        }
    }

    /** For when the drain time is over: ends event streams cleanly, and other async requests as failures. */
    public void endStreams() {
        end(context.openRequests());
    }

    public void end(List<AppRequest> requests) {
        for (AppRequest request : requests) {
            try {
                request.end();
            } catch (RuntimeException endedMeanwhile) {
                // Jetty throws for a request that has completed.
            }
        }
    }

    /** Ends what is still open, and stops the app. Call it also where the start failed or never began. */
    public void stop() {
        // Otherwise the server's own stop would wait for ever for an app that hangs in its start or stop.
        if (server.contains(context)) {
            server.unmanage(context);
        }
        try (startup) {
            endStreams();
            var unused = Graceful.shutdown(context);
            context.stop();
        } catch (Throwable thrown) {
            warnOfStop(thrown);
        }
        server.removeBean(context);
        try {
            context.destroy();
        } catch (RuntimeException thrown) {
            warnOfStop(thrown);
        }
        if (started) {
            loader.classPath().forEach(WebApp::closeFileSystem);
        }
    }

    /** After a failed start the stop often fails for the same cause, which the refusal has given. */
    private void warnOfStop(Throwable thrown) {
        if (running) {
            Log.warn(loader + " failed while it stopped: " + thrown);
        }
    }

    /** The JDK keeps a jar's file system under its path, where a later generation may have another jar. */
    private static void closeFileSystem(Path jar) {
        try {
            FileSystems.getFileSystem(URI.create("jar:" + jar.toUri())).close();
        } catch (IOException | FileSystemNotFoundException notOpen) {
            // Few apps open one, and most of those close it.
        }
    }
}
