package dev.berth.feature.logging;

import dev.berth.core.loading.AppLoader;
import dev.berth.core.loading.SharedLoader;
import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import java.util.logging.ConsoleHandler;
import java.util.logging.FileHandler;
import java.util.logging.Handler;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import org.apache.juli.ClassLoaderLogManager;
import org.jspecify.annotations.Nullable;

/**
 * Tomcat's log manager, which chooses loggers and their configuration by the context class loader. Each running
 * generation has its own. All other code, that of stopped generations too, gets the server's.
 */
public final class AppLogManager extends ClassLoaderLogManager {
    private static final ClassLoader SERVER = ClassLoader.getSystemClassLoader();
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    private static final int NEAREST_FRAMES = 12;

    private final Set<ClassLoader> stopped = Collections.newSetFromMap(new WeakHashMap<>());

    /** The look at the stack needs no lock. */
    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized")
    public @Nullable Logger getLogger(String name) {
        return this.<@Nullable Logger>inContext(owner(), () -> super.getLogger(name));
    }

    @Override
    public synchronized boolean addLogger(Logger logger) {
        return inContext(owner(), () -> super.addLogger(logger));
    }

    /** An app's shutdown hook, which runs after its stop, may call this. */
    @Override
    public synchronized void reset() {
        AppLoader app = appOf(Thread.currentThread().getContextClassLoader());
        if (app == null || !stopped.contains(app)) {
            super.reset();
        }
    }

    @Override
    protected synchronized ClassLoaderLogInfo getClassLoaderInfo(@Nullable ClassLoader loader) {
        AppLoader app = appOf(loader);
        return super.getClassLoaderInfo(app == null || stopped.contains(app) ? SERVER : app);
    }

    /** An app with no logging.properties starts as a JVM of its own would, with handlers that it can change or remove. */
    @Override
    protected synchronized void readConfiguration(ClassLoader loader) throws IOException {
        AppLoader app = appOf(loader);
        if (app != null && stopped.contains(app)) {
            return;
        }
        super.readConfiguration(app == null ? SERVER : app);
        Logger root = rootOf(app == null ? SERVER : app);
        if (app != null && root.getParent() != null) {
            for (Handler handler : root.getParent().getHandlers()) {
                root.addHandler(
                        handler.getClass() == ConsoleHandler.class ? new ConsoleHandler() : new Forwarder(handler));
            }
            root.setUseParentHandlers(false);
        }
    }

    /** Files that were written for Tomcat name this. */
    @Override
    protected String replace(String value) {
        AppLoader app = appOf(Thread.currentThread().getContextClassLoader());
        String name = app == null ? "" : app.getName().replaceFirst("#\\d+$", "");
        return super.replace(value.replace("${classloader.webappName}", name));
    }

    synchronized Set<Handler> handlersOf(AppLoader app) {
        Set<Handler> handlers = Collections.newSetFromMap(new IdentityHashMap<>());
        loggersOf(app).forEach(logger -> Collections.addAll(handlers, logger.getHandlers()));
        return handlers;
    }

    /** Closes the generation's handlers. A logger of its that other code has kept writes to the server's from now on. */
    void release(AppLoader app) {
        Set<Handler> handlers;
        synchronized (this) {
            handlers = handlersOf(app);
            for (Logger logger : loggersOf(app)) {
                List.of(logger.getHandlers()).forEach(logger::removeHandler);
                logger.setFilter(null);
                logger.setLevel(null);
                logger.setUseParentHandlers(true);
                logger.setParent(rootOf(SERVER));
            }
            stopped.add(app);
            classLoaderLoggers.remove(app);
        }
        for (Handler handler : handlers) {
            // Closing that would also close a stream such as System.out.
            if (handler instanceof StreamHandler && !(handler instanceof FileHandler)) {
                handler.flush();
            } else {
                handler.close();
            }
        }
    }

    private List<Logger> loggersOf(AppLoader app) {
        if (!classLoaderLoggers.containsKey(app)) {
            return List.of();
        }
        return inContext(
                app,
                () -> Collections.list(getLoggerNames()).stream()
                        .map(super::getLogger)
                        .toList());
    }

    private Logger rootOf(ClassLoader loader) {
        return inContext(loader, () -> super.getLogger(""));
    }

    /** A logger in a static field of lib/ serves all apps, whichever of them has happened to load its class. */
    private static @Nullable ClassLoader owner() {
        boolean isStaticOfLib = STACK.walk(frames -> frames.limit(NEAREST_FRAMES)
                .takeWhile(frame -> !(frame.getDeclaringClass().getClassLoader() instanceof AppLoader))
                .anyMatch(frame -> frame.getDeclaringClass().getClassLoader() instanceof SharedLoader
                        && frame.getMethodName().equals("<clinit>")));
        return isStaticOfLib ? SERVER : Thread.currentThread().getContextClassLoader();
    }

    private static @Nullable AppLoader appOf(@Nullable ClassLoader loader) {
        return loader == null || loader instanceof AppLoader ? (AppLoader) loader : appOf(loader.getParent());
    }

    private <T extends @Nullable Object> T inContext(@Nullable ClassLoader loader, Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        if (Objects.equals(before, loader)) {
            return work.get();
        }
        thread.setContextClassLoader(loader);
        try {
            return work.get();
        } finally {
            thread.setContextClassLoader(before);
        }
    }
}
