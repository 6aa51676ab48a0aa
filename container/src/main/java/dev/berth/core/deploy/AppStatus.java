package dev.berth.core.deploy;

import dev.berth.core.config.Problem;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One app at one moment.
 *
 * @param state "starting", "serving" or "failed"; an app that serves while its next generation starts is "serving"
 * @param generation the one that serves, or 0
 * @param since when that generation began to serve
 * @param starting the generation that is starting, or 0
 * @param inFlight requests in all its generations, draining ones too
 * @param snapshot the id of the snapshot that serves, or ""
 * @param patched the classes that were patched in the serving generation
 * @param rolledBack whether an earlier snapshot serves in place of the drop
 * @param problem why the latest version was refused
 */
public record AppStatus(
        String name,
        String path,
        String state,
        int generation,
        @Nullable Instant since,
        int starting,
        int inFlight,
        int sessions,
        String snapshot,
        List<String> patched,
        boolean rolledBack,
        @Nullable Problem problem) {}
