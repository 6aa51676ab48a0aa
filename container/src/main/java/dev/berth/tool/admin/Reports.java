package dev.berth.tool.admin;

import dev.berth.core.deploy.AppStatus;
import dev.berth.core.deploy.Trouble;
import dev.berth.core.history.AppError;
import dev.berth.core.loading.Conflict;
import dev.berth.core.loading.Origin.Copy;
import dev.berth.core.verdict.RetiredLoader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The API's JSON responses, field for field as in docs/api.md. The commands parse them into the same records. */
public final class Reports {
    private Reports() {}

    public record Failure(String problem, String advice) {}

    public record Status(
            @Nullable String version,
            String java,
            String home,
            String url,
            boolean ready,
            boolean stopping,
            long uploadLimit,
            List<AppStatus> apps,
            List<Trouble> troubles,
            List<RetiredLoader> retired,
            List<AppError> errors) {}

    public record Leaks(List<RetiredLoader> leaks, List<String> pending) {}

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

    public record Conflicts(String app, List<Conflict> conflicts) {}

    public record Outcome(String app, String path, @Nullable Integer generation, String message, List<String> notes) {}

    record Name(String app, String path) {}

    public record Link(String url, long seconds) {}

    record SignIn(String token, long seconds) {}

    record Timeline(long now, @Nullable Long metaspaceLimit, List<Sample> samples, List<Deployment> deployments) {}

    record Sample(long time, long metaspace, int classes) {}

    record Deployment(long time, String app, @Nullable Integer generation, String outcome, long millis) {}
}
