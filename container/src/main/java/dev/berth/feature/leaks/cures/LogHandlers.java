package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.Jdk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.logging.ConsoleHandler;
import java.util.logging.FileHandler;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;

/** Takes the app's handlers, filters and formatters out of java.util.logging. */
final class LogHandlers implements Cure {
    @Override
    public void apply(CureContext context) {
        if (Jdk.inUse("java.util.logging.LogManager").isEmpty()) {
            return;
        }
        LogManager manager = LogManager.getLogManager();
        List<Object> removed = new ArrayList<>();
        for (String name : Collections.list(manager.getLoggerNames())) {
            Logger logger = manager.getLogger(name);
            if (logger != null) {
                clean(context, logger, removed);
            }
        }
        context.report(
                "removing",
                "logging object",
                removed.stream().map(DisplayNames::of).toList(),
                "",
                "Take handlers, filters and formatters off java.util.logging's loggers in contextDestroyed.");
        for (Object each : removed) {
            // Closing the JDK's handler, or a subclass of it, would also close a stream such as System.out.
            if (each instanceof StreamHandler handler && !(each instanceof FileHandler)) {
                handler.flush();
            } else if (each instanceof Handler handler) {
                handler.close();
            }
        }
    }

    private static void clean(CureContext context, Logger logger, List<Object> removed) {
        if (context.scope.owns(logger.getFilter())) {
            removed.add(logger.getFilter());
            logger.setFilter(null);
        }
        for (Handler handler : logger.getHandlers()) {
            if (context.scope.owns(handler) || writesToOwnStream(context, handler)) {
                logger.removeHandler(handler);
                removed.add(handler);
                continue;
            }
            if (context.scope.owns(handler.getFormatter())) {
                removed.add(handler.getFormatter());
                handler.setFormatter(new SimpleFormatter());
            }
            if (context.scope.owns(handler.getFilter())) {
                removed.add(handler.getFilter());
                handler.setFilter(null);
            }
        }
    }

    /** A ConsoleHandler is shared by all apps, even if it was created while System.err was this app's stream. */
    private static boolean writesToOwnStream(CureContext context, Handler handler) {
        return handler instanceof StreamHandler
                && !(handler instanceof ConsoleHandler)
                && context.scope.wraps(Jdk.get(handler, "output"));
    }
}
