package dev.berth.core.engine;

import jakarta.servlet.Servlet;
import jakarta.servlet.ServletException;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.ee11.servlet.Source;

/** Tries a servlet's failed {@code init} again on its next request. Jetty would answer 404 from then on. */
final class RetryingHolder extends ServletHolder {
    private volatile boolean initialized;

    RetryingHolder(Source source) {
        super(source);
    }

    @Override
    public Servlet getServlet() throws ServletException {
        return initialized ? super.getServlet() : tryInit();
    }

    private synchronized Servlet tryInit() throws ServletException {
        try {
            Servlet servlet = super.getServlet();
            initialized = true;
            return servlet;
        } catch (ServletException failed) {
            try {
                doStop(); // Drops the stand-in that Jetty has put in the servlet's place.
            } catch (Exception e) {
                failed.addSuppressed(e);
            }
            throw failed;
        }
    }
}
