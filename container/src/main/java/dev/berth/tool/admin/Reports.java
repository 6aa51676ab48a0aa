package dev.berth.tool.admin;

import dev.berth.core.loading.Origin.Copy;
import dev.berth.core.verdict.AppliedCure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the API answers, field for field as docs/api.md describes it. The commands read the same records back. */
public final class Reports {
    private Reports() {}

    public record Failure(String problem, String advice) {}

    public record Status(
            @Nullable String version,
            String java,
            String home,
            String url,
            boolean ready,
            long uploadLimit,
            List<App> apps,
            List<RetiredLoader> retired) {}

    public record App(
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
            @Nullable String problem,
            @Nullable String advice) {}

    public record RetiredLoader(
            String name,
            String app,
            int generation,
            String verdict,
            int classes,
            List<AppliedCure> cures,
            String holder,
            List<String> chain,
            @Nullable Integer culprit,
            String advice) {}

    public record Leaks(List<RetiredLoader> leaks) {}

    public record Loader(String name, String state, int classes, List<String> classPath, List<Loader> children) {}

    public record Which(
            String app,
            String name,
            String kind,
            boolean found,
            @Nullable String loader,
            @Nullable String source,
            String rule,
            @Nullable Boolean loaded,
            List<Copy> shadows) {}

    public record Conflicts(String app, List<Pair> conflicts) {}

    public record Pair(
            String winner,
            String winnerLoader,
            String shadowed,
            String shadowedLoader,
            List<String> classes,
            List<String> differing) {}

    public record Outcome(String app, String path, @Nullable Integer generation, String message, List<String> notes) {}

    public record Link(String url, long seconds) {}

    record SignIn(String token, long seconds) {}

    record Timeline(long now, @Nullable Long metaspaceLimit, List<Sample> samples, List<Deployment> deployments) {}

    record Sample(long time, long metaspace, int classes) {}

    record Deployment(long time, String app, @Nullable Integer generation, String outcome, long millis) {}

    /** Generations count from 1, and the container says 0 for none. */
    static @Nullable Integer generation(int number) {
        return number == 0 ? null : number;
    }
}
