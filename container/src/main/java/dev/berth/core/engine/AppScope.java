package dev.berth.core.engine;

import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** The scope in which an app's tasks run. It reports what a task of {@code AsyncContext.start} throws. */
final class AppScope extends ServletContextHandler.ServletScopedContext {
    private final AppContext context;

    AppScope(AppContext context) {
        context.super();
        this.context = context;
    }

    @Override
    public void execute(Runnable task, @Nullable Request request) {
        super.execute(request == null ? task : () -> runAndReport(task, request), request);
    }

    private void runAndReport(Runnable task, Request request) {
        try {
            task.run();
        } catch (RuntimeException | Error failure) {
            context.errors.report(request, failure);
        }
    }
}
