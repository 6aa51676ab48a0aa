package dev.berth.feature.releases;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.config.Log;
import dev.berth.core.config.Sha256;
import dev.berth.core.config.Words;
import dev.berth.core.history.AppError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.jspecify.annotations.Nullable;

/** One app's latest errors, as text, with those that are alike in one group. Each trace is logged once. */
final class RecentErrors {
    private static final int MOST_GROUPS = 50;

    private final String app;
    /** The one that happened last is last. */
    private final Map<String, AppError> groups = new LinkedHashMap<>();

    RecentErrors(String app) {
        this.app = app;
    }

    /** For an exception that the app let out. Nobody else has logged it. */
    void uncaught(int generation, Request request, Throwable failure) {
        AppError error = add(generation, request, failure);
        String failed = app + "#" + generation + " failed on " + error.method() + " " + error.path();
        if (error.count() == 1) {
            Log.warn(
                    failed + "; the same error is only counted from now on",
                    String.valueOf(error.trace()).replace("\t", "  ").lines().toArray(String[]::new));
        } else if (String.valueOf(error.count()).matches("10+")) {
            Log.warn(failed + "; that is " + Words.count(error.count(), "time") + " for " + error.summary());
        }
    }

    /** For a 5xx that the app chose. A framework that has handled an exception leaves it in an attribute. */
    void answered(int generation, Request request, int status) {
        for (String name : request.getAttributeNameSet()) {
            if (request.getAttribute(name) instanceof Throwable handled) {
                add(generation, request, handled);
                return;
            }
        }
        String alike = status + " " + request.getMethod() + " " + path(request).replaceAll("[^/]*\\d[^/]*", "*");
        // The message of a sendError, or Jetty's own, as for an async request that has timed out.
        Object message = request.getAttribute(ErrorHandler.ERROR_MESSAGE);
        add(
                generation,
                request,
                alike,
                Traces.line("answered " + status + (message == null ? "" : ": " + message)),
                null);
    }

    /** The latest first. */
    synchronized List<AppError> list() {
        List<AppError> all = new ArrayList<>(groups.values());
        Collections.reverse(all);
        return all;
    }

    synchronized Optional<AppError> mostFrequent(int generation) {
        return groups.values().stream()
                .filter(each -> each.generation() == generation)
                .max(Comparator.comparingLong(AppError::count));
    }

    private AppError add(int generation, Request request, Throwable failure) {
        return add(generation, request, Traces.fingerprint(failure), Traces.summary(failure), Traces.of(failure));
    }

    private synchronized AppError add(
            int generation, Request request, String alike, String summary, @Nullable String trace) {
        String key = Sha256.of((generation + " " + alike).getBytes(UTF_8)).substring(0, 16);
        AppError before = groups.remove(key);
        if (groups.size() == MOST_GROUPS) {
            groups.remove(leastWorthKeeping());
        }
        long count = before == null ? 1 : before.count() + 1;
        AppError error = new AppError(
                key,
                generation,
                count,
                System.currentTimeMillis(),
                Traces.line(request.getMethod()),
                path(request),
                summary,
                trace);
        groups.put(key, error);
        return error;
    }

    /** Answers that differ only in their paths must not push the traces out. */
    private String leastWorthKeeping() {
        List<String> withoutTrace = groups.entrySet().stream()
                .filter(each -> each.getValue().trace() == null)
                .map(Map.Entry::getKey)
                .toList();
        return withoutTrace.size() > MOST_GROUPS / 5
                ? withoutTrace.get(0)
                : groups.keySet().iterator().next();
    }

    /** With no query and no path parameter, which may hold a password or a session's id. */
    private static String path(Request request) {
        return Traces.line(String.valueOf(request.getHttpURI().getDecodedPath()));
    }
}
