package dev.berth.feature.health;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Words;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.HttpTester;
import org.eclipse.jetty.server.LocalConnector;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;

/** Sends requests over an in-memory connection to a new generation, which outside requests cannot reach yet. */
final class HealthCheck extends LocalConnector {
    final Request.Handler app;

    HealthCheck(Server server, Request.Handler app) {
        super(server);
        this.app = app;
    }

    /** Requests the target until it answers with 2xx, and throws a Refusal if the time limit passes first. */
    void awaitHealthy(String target, Duration limit) throws Refusal, InterruptedException {
        LifeCycle.start(this);
        try {
            long deadline = System.nanoTime() + limit.toNanos();
            int lastStatus = 0;
            for (long left = limit.toNanos(); left > 0; left = deadline - System.nanoTime()) {
                int status = requestStatus(target, left);
                if (HttpStatus.isSuccess(status)) {
                    return;
                }
                lastStatus = status == 0 ? lastStatus : status;
                Thread.sleep(100);
            }
            throw new Refusal(
                    "Its health path " + target
                            + (lastStatus == 0 ? " did not answer" : " answered " + lastStatus + ", and no 2xx")
                            + " within " + Words.time(limit) + ".",
                    "Mend the app, or change health-path or health-time in its settings.");
        } finally {
            LifeCycle.stop(this);
        }
    }

    /** Returns the HTTP status, or 0 if no response arrived. */
    private int requestStatus(String target, long nanos) throws InterruptedException {
        try {
            // The https scheme makes Jetty treat the request as secure, so a health path with a CONFIDENTIAL transport
            // guarantee can answer it.
            String rawResponse = getResponse(
                    "GET https://localhost" + target + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n",
                    nanos,
                    TimeUnit.NANOSECONDS);
            HttpTester.Response response = rawResponse == null ? null : HttpTester.parseResponse(rawResponse);
            return response == null ? 0 : response.getStatus();
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception e) {
            return 0;
        }
    }
}
