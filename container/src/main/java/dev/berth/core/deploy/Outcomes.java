package dev.berth.core.deploy;

import dev.berth.core.config.AppName;
import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Words;
import dev.berth.core.engine.StartFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells the log, and whoever listens, how each deployment ended. */
final class Outcomes {
    private final Home home;
    private volatile Consumer<Event> listener = event -> {};

    Outcomes(Home home) {
        this.home = home;
    }

    void listen(Consumer<Event> listener) {
        this.listener = listener;
    }

    void serving(String app, Generation next, @Nullable Generation old, Duration took) {
        listener.accept(new Event(Instant.now(), app, next.number, "serving", took.toMillis()));
        Log.info(next.name() + " serving " + AppName.path(app) + ", started in " + took.toMillis() + " ms"
                + draining(old));
    }

    void undeployed(String app, @Nullable Generation old) {
        listener.accept(new Event(Instant.now(), app, old == null ? 0 : old.number, "undeployed", 0));
        Log.info(app + " undeployed" + draining(old));
    }

    void clashed(String app, int generation, @Nullable String serving, StartFailure failure) {
        Log.info(
                app + "#" + generation + " cannot run beside " + (serving == null ? "its predecessor" : serving)
                        + ", so requests wait while that stops first. "
                        + failure.problem().what(),
                "To skip the failed start next time, " + stopFirst(app));
    }

    /**
     * Returns the problem as users should see it.
     *
     * @param generation 0 where the version was refused before it had one
     * @param before the generation that served when the deployment began
     */
    Problem refused(String app, int generation, @Nullable String before, @Nullable String now, Refusal refusal) {
        boolean beside = now != null && now.equals(before);
        String action = refusal.problem().action();
        if (beside && (refusal instanceof StartFailure || refusal instanceof TimedCall.Overdue)) {
            action += " If it cannot run beside itself, " + stopFirst(app);
        }
        if (refusal instanceof StartFailure failure) {
            action += trace(app, failure);
        }
        Problem problem = new Problem(refusal.problem().what(), action.strip());
        String rest = now == null ? "" : "; " + now + (beside ? " keeps serving" : " serves the previous snapshot");
        listener.accept(new Event(Instant.now(), app, generation, "refused", 0));
        Log.warn(
                (generation == 0 ? app : app + "#" + generation) + " refused" + rest + ". " + problem.what(),
                problem.action());
        return problem;
    }

    private String trace(String app, StartFailure failure) {
        try {
            Path folder = Files.createDirectories(home.work().resolve("run").resolve("refused"));
            return " The stack trace is in " + Files.writeString(folder.resolve(app + ".txt"), failure.trace());
        } catch (IOException e) {
            return " Its stack trace could not be saved: " + e;
        }
    }

    private static String stopFirst(String app) {
        return "set stop-first=true in conf/apps/" + app + ".properties.";
    }

    private static String draining(@Nullable Generation old) {
        return old == null ? "" : "; " + old.name() + " is draining " + Words.count(old.inFlight(), "request");
    }
}
