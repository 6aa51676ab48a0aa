package dev.berth.core.deploy;

import dev.berth.core.config.AppName;
import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Words;
import dev.berth.core.engine.StartFailure;
import dev.berth.core.history.Build;
import dev.berth.core.history.Cause;
import dev.berth.core.verdict.RetiredLoader;
import dev.berth.core.verdict.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells the log how each deployment ended, and tells listeners of that and of each verdict. */
final class EventLog {
    private final Home home;
    private final List<Consumer<Event>> listeners = new CopyOnWriteArrayList<>();

    EventLog(Home home) {
        this.home = home;
    }

    void listen(Consumer<Event> listener) {
        listeners.add(listener);
    }

    void serving(String app, Generation next, Build build, @Nullable Generation old, Duration took) {
        publish(new Event(Event.Kind.SERVING, app, next.number, took.toMillis()));
        Log.info(next.name() + " serving " + AppName.path(app) + ", started in " + took.toMillis() + " ms"
                + (build.equals(Build.UNKNOWN) ? "" : ", version " + build) + draining(old));
    }

    void ended(String app, Cause cause, @Nullable Generation old) {
        boolean stopped = cause == Cause.STOP;
        publish(new Event(
                stopped ? Event.Kind.STOPPED : Event.Kind.UNDEPLOYED, app, old == null ? null : old.number, 0));
        Log.info(app + (stopped ? " stopped" : " undeployed") + draining(old));
    }

    void verdict(RetiredLoader loader) {
        Event.Kind kind = loader.verdict() == Verdict.UNLOADED ? Event.Kind.UNLOADED : Event.Kind.RETAINED;
        publish(new Event(kind, loader.app(), loader.generation(), 0));
    }

    /**
     * Returns the problem as users should see it.
     *
     * @param before the generation that served when the deployment began
     */
    Problem refused(String app, @Nullable String before, @Nullable String now, Refusal thrown) {
        Integer generation = thrown instanceof FailedStart start ? start.generation : null;
        Refusal refusal = thrown instanceof FailedStart start ? start.reason : thrown;
        boolean beside = now != null && now.equals(before);
        String action = refusal.problem().action();
        if (beside
                && thrown instanceof FailedStart start
                && start.overlapped
                && ((refusal instanceof StartFailure failure && failure.mayComeFromOverlap())
                        || refusal instanceof TimedCall.Overdue)) {
            action += " If it cannot run beside itself, " + stopFirst(app);
        }
        if (thrown instanceof FailedStart start && start.clash != null && !start.overlapped) {
            action = "It was denied " + start.clash
                    + ", although no other generation runs. Another program may have that,"
                    + " or a retired generation that 'berth leaks' shows, which only a restart of Berth ends.";
        }
        if (refusal instanceof StartFailure failure) {
            action += trace(app, failure);
        }
        Problem problem = new Problem(refusal.problem().what(), action.strip());
        String rest = now == null ? "" : "; " + now + (beside ? " keeps serving" : " serves the previous snapshot");
        publish(new Event(Event.Kind.REFUSED, app, generation, 0));
        Log.warn(
                (generation == null ? app : app + "#" + generation) + " refused" + rest + ". " + problem.what(),
                problem.action());
        return problem;
    }

    private void publish(Event event) {
        for (Consumer<Event> listener : listeners) {
            try {
                listener.accept(event);
            } catch (RuntimeException | Error fault) {
                Log.error("a listener failed on an event of " + event.app(), fault);
            }
        }
    }

    private String trace(String app, StartFailure failure) {
        // Set by berth check, which deletes its temporary home, and would delete a saved trace with it.
        if (Boolean.getBoolean("berth.print-start-traces")) {
            failure.trace().lines().forEach(line -> System.err.println(Words.plain(line.replace("\t", "    "))));
            return " The stack trace is above.";
        }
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
        return old == null ? "" : "; " + old.name() + " is draining " + Words.count(old.requestCount(), "request");
    }
}
