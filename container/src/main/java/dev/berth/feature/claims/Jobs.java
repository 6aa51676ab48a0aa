package dev.berth.feature.claims;

import dev.berth.core.loading.OwnCode;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells an app's jobs, which must not run twice, from the housekeeping of its libraries, which may. */
final class Jobs {
    /** Words in the names of libraries' tasks that tend only what their own generation has in memory. */
    private static final Pattern HOUSEKEEPING = Pattern.compile(
            "pool|connection|datasource|hikari|jdbc|keepalive|idle|cache|evict|expir|housekeep|elastic"
                    + "|logback|log4j|logging|micrometer|metrics|netty|timeout",
            Pattern.CASE_INSENSITIVE);

    /** Schedulers that keep time in a thread of their own, such as Quartz, cron4j and db-scheduler. */
    private static final Pattern SCHEDULER = Pattern.compile("quartz|cron|jobrunr|kagkarlsson");

    private static final String SPRING = "org.springframework.scheduling.";

    private Jobs() {}

    /** The name of the job, unless the task is none. A library's task that is not known to be harmless is one. */
    static Optional<String> ofTask(Object task, boolean repeats, Caller caller) {
        boolean isWrapped = Caller.isJdk(task.getClass());
        String name =
                nameOf(isWrapped ? caller.type().getName() : task.getClass().getName());
        // Spring schedules a cron job one run at a time.
        boolean isSpring = name.startsWith(SPRING);
        boolean recurs = repeats || (isSpring && name.endsWith("ReschedulingRunnable"));
        if (isSpring) {
            String description = task.toString();
            name = nameOf(description.substring(description.lastIndexOf(' ') + 1));
        }
        if (caller.claims().ownCode.includes(name)) {
            // A request sets timeouts. Anywhere else a single run is usually one that schedules the next.
            return recurs || (!isWrapped && !Caller.isRequestThread()) ? Optional.of(name) : Optional.empty();
        }
        boolean isHousekeeping =
                OwnCode.isKnownLibrary(name) && HOUSEKEEPING.matcher(name).find();
        return recurs && !isHousekeeping ? Optional.of(name) : Optional.empty();
    }

    /**
     * The name of the job that this thread runs, if any.
     *
     * @param mayServeARequest whether the app may have handed it the work of an async request
     */
    static Optional<String> ofThread(Thread thread, OwnCode ownCode, boolean mayServeARequest) {
        List<String> classes = Stream.of(thread.getStackTrace())
                .filter(frame -> frame.getModuleName() == null)
                .map(StackTraceElement::getClassName)
                .toList();
        if (classes.stream().anyMatch(name -> SCHEDULER.matcher(name).find())) {
            return Optional.of("runs a scheduler in thread \"" + thread.getName() + "\"");
        }
        return classes.stream()
                .filter(name -> !mayServeARequest && ownCode.includes(name))
                .findFirst()
                .map(name -> "runs " + nameOf(name) + " in thread \"" + thread.getName() + "\"");
    }

    private static String nameOf(String text) {
        return text.replaceFirst("(\\$\\$Lambda|@).*", "");
    }
}
