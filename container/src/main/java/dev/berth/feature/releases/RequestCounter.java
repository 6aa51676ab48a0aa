package dev.berth.feature.releases;

import dev.berth.core.extension.Hooks;
import dev.berth.core.routing.LateFailure;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;

/** Counts the requests of one generation, and hands those that fail to its app's recent errors. */
final class RequestCounter implements Hooks {
    /** On a request whose exception has been noted, so that its 500 is not noted as well. */
    private static final String NOTED = "dev.berth.error-noted";

    private final int generation;
    private final AppJournal journal;
    private final Monitor monitor;

    RequestCounter(int generation, AppJournal journal) {
        this.generation = generation;
        this.journal = journal;
        this.monitor = journal.newMonitor(generation);
    }

    void uncaught(Request request, Throwable failure) {
        journal.errors.uncaught(generation, request, failure);
        request.setAttribute(NOTED, true);
    }

    @Override
    public void beforeSwitch() {
        journal.switchTo(monitor);
    }

    @Override
    public void afterStop() {
        journal.stopped(monitor);
    }

    /**
     * An answer that an exception or Berth has cut off is an error whatever its status. A 501 is none, since any client can get one
     * by making a method up.
     */
    @Override
    public void requestEnded(Request request, int status, boolean wasCutOff) {
        boolean isError = (HttpStatus.isServerError(status) && status != HttpStatus.NOT_IMPLEMENTED_501)
                || (wasCutOff && (request.getAttribute(NOTED) != null || LateFailure.isNotedOn(request)));
        try {
            if (isError && request.getAttribute(NOTED) == null) {
                journal.errors.answered(generation, request, status);
            }
        } finally {
            monitor.window.count(isError);
        }
    }
}
