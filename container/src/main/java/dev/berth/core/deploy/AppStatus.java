package dev.berth.core.deploy;

import dev.berth.core.config.AppName;
import dev.berth.core.config.Problem;
import dev.berth.core.history.Build;
import dev.berth.core.history.HistoryEntry;
import dev.berth.core.history.Traffic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One app at one moment. The API answers with this record as it is, and docs/api.md explains its fields.
 *
 * @param generation the one that serves, as the release, version, commit, age and traffic are
 * @param requests those in flight in all its generations, draining ones too
 * @param problem why the latest version was refused
 */
public record AppStatus(
        String name,
        String path,
        String state,
        @Nullable Integer generation,
        @Nullable Integer release,
        @Nullable String version,
        @Nullable String commit,
        @Nullable Long ageSeconds,
        @Nullable Integer starting,
        int requests,
        int sessions,
        @Nullable Traffic traffic,
        @Nullable String snapshot,
        List<String> patched,
        boolean rolledBack,
        @Nullable String order,
        List<String> withoutEffect,
        @Nullable String problem,
        @Nullable String advice) {

    static AppStatus of(String name, AppState state, Generations generations, @Nullable String order) {
        Generation serving = generations.serving();
        List<Generation> all = generations.all();
        Integer starting = all.stream()
                .filter(Generation::isStarting)
                .map(each -> each.number)
                .findFirst()
                .orElse(null);
        Problem problem = state.refused() == null ? null : state.refused().problem();
        HistoryEntry entry =
                serving == null ? null : generations.journal.current().orElse(null);
        Traffic traffic = serving == null ? null : generations.journal.traffic().orElse(null);
        return new AppStatus(
                name,
                AppName.path(name),
                serving == null
                        ? whileNoneServes(state, starting != null)
                        : traffic == null || traffic.failing() == null ? "serving" : "failing",
                serving == null ? null : serving.number,
                entry == null ? null : entry.release(),
                entry == null ? null : entry.version(),
                entry == null ? null : entry.commit(),
                serving == null ? null : serving.ageSeconds(),
                starting,
                all.stream().mapToInt(Generation::requestCount).sum(),
                all.stream().mapToInt(Generation::sessionCount).sum(),
                traffic,
                serving == null ? null : serving.snapshotId(),
                serving == null ? List.of() : List.copyOf(serving.patchedClasses),
                state.serving() != null && state.serving().rolledBackFrom() != null,
                order,
                serving == null ? List.of() : serving.withoutEffect(),
                problem == null ? null : problem.what(),
                problem == null ? null : problem.action());
    }

    public Build build() {
        return new Build(version, commit);
    }

    private static String whileNoneServes(AppState state, boolean isStarting) {
        if (state.stopped()) {
            return "stopped";
        }
        if (state.stopping()) {
            return "stopping";
        }
        return state.hasFailed() && !isStarting ? "failed" : "starting";
    }
}
