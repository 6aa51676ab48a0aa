package dev.berth.core.deploy;

import dev.berth.core.config.AppName;
import dev.berth.core.config.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One app at one moment. The API answers with this record as it is.
 *
 * @param state "starting", "serving" or "failed"; an app that serves while its next generation starts is "serving"
 * @param generation the one that serves
 * @param ageSeconds how long that has served
 * @param starting the generation that is starting
 * @param requests those in flight in all its generations, draining ones too
 * @param patched the classes that were patched in the serving generation
 * @param rolledBack whether an earlier snapshot serves in place of the drop
 * @param order the order of the latest redeploy, and why it was chosen
 * @param withoutEffect what the serving generation declares for another container, and Berth does not apply
 * @param problem why the latest version was refused
 */
public record AppStatus(
        String name,
        String path,
        String state,
        @Nullable Integer generation,
        @Nullable Long ageSeconds,
        @Nullable Integer starting,
        int requests,
        int sessions,
        @Nullable String snapshot,
        List<String> patched,
        boolean rolledBack,
        @Nullable String order,
        List<String> withoutEffect,
        @Nullable String problem,
        @Nullable String advice) {

    static AppStatus of(
            String name, AppState state, @Nullable Generation serving, List<Generation> all, @Nullable String order) {
        Integer starting = all.stream()
                .filter(Generation::isStarting)
                .map(each -> each.number)
                .findFirst()
                .orElse(null);
        Problem problem = state.refused() == null ? null : state.refused().problem();
        String whileNoneServes = !state.hasFailed() || starting != null ? "starting" : "failed";
        return new AppStatus(
                name,
                AppName.path(name),
                serving == null ? whileNoneServes : "serving",
                serving == null ? null : serving.number,
                serving == null ? null : serving.ageSeconds(),
                starting,
                all.stream().mapToInt(Generation::requestCount).sum(),
                all.stream().mapToInt(Generation::sessionCount).sum(),
                serving == null ? null : serving.snapshotId(),
                serving == null ? List.of() : List.copyOf(serving.patchedClasses),
                state.serving() != null && state.serving().rolledBackFrom() != null,
                order,
                serving == null ? List.of() : serving.withoutEffect(),
                problem == null ? null : problem.what(),
                problem == null ? null : problem.action());
    }
}
