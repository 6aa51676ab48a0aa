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

/** An in-memory connection to a generation that no request from outside can reach yet. */
final class HealthCheck extends LocalConnector {
    final Request.Handler app;

    HealthCheck(Server server, Request.Handler app) {
        super(server);
        this.app = app;
    }

    /** Asks until the answer is 2xx or the time is over. */
    void require(String target, Duration limit) throws Refusal, InterruptedException {
        LifeCycle.start(this);
        try {
            long deadline = System.nanoTime() + limit.toNanos();
            int last = 0;
            for (long left = limit.toNanos(); left > 0; left = deadline - System.nanoTime()) {
                int status = ask(target, left);
                if (HttpStatus.isSuccess(status)) {
                    return;
                }
                last = status == 0 ? last : status;
                Thread.sleep(100);
            }
            throw new Refusal(
                    "Its health path " + target + (last == 0 ? " did not answer" : " answered " + last + ", and no 2xx")
                            + " within " + Words.time(limit) + ".",
                    "Mend the app, or change health-path or health-time in its settings.");
        } finally {
            LifeCycle.stop(this);
        }
    }

    /** The status, or 0 where none came. */
    private int ask(String target, long nanos) throws InterruptedException {
        try {
            // Jetty takes this scheme's word that the request is secure, so a CONFIDENTIAL page can answer it.
            String answer = getResponse(
                    "GET https://localhost" + target + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n",
                    nanos,
                    TimeUnit.NANOSECONDS);
            HttpTester.Response response = answer == null ? null : HttpTester.parseResponse(answer);
            return response == null ? 0 : response.getStatus();
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception e) {
            return 0;
        }
    }
}
