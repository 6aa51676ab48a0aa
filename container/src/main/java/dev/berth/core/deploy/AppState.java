package dev.berth.core.deploy;

import dev.berth.core.config.Problem;
import org.jspecify.annotations.Nullable;

/**
 * All that the {@link Policy} knows of an app. It holds no generation, so keeping it never holds a loader.
 *
 * @param deployed whether the app has its path and is listed
 * @param stopping whether Berth is shutting down
 * @param stopped whether {@code berth stop} has taken it out of service
 * @param refused the latest refusal, until a new version serves
 */
record AppState(
        boolean deployed,
        boolean stopping,
        boolean stopped,
        DropReport drop,
        @Nullable Version serving,
        @Nullable Refused refused) {

    static final AppState NEW = new AppState(false, false, false, DropReport.ABSENT, null, null);

    /**
     * @param version null where the refusal came before any start, as for a broken WAR or settings file
     * @param ofDrop whether it was what lies in deploy/ that was refused
     */
    record Refused(Problem problem, @Nullable Version version, boolean ofDrop) {}

    AppState withDeployed(boolean now) {
        return new AppState(now, stopping, stopped, drop, serving, refused);
    }

    AppState withStopping() {
        return new AppState(deployed, true, stopped, drop, serving, refused);
    }

    AppState withStopped(boolean now) {
        return new AppState(deployed, stopping, now, drop, serving, refused);
    }

    AppState withDrop(DropReport now) {
        return new AppState(deployed, stopping, stopped, now, serving, refused);
    }

    AppState withServing(@Nullable Version now) {
        return new AppState(deployed, stopping, stopped, drop, now, refused);
    }

    AppState withRefused(@Nullable Refused now) {
        return new AppState(deployed, stopping, stopped, drop, serving, now);
    }

    /** Whether the app has an outcome: it serves, was refused, is stopped or is gone. */
    boolean isSettled() {
        return serving != null || refused != null || stopped || !deployed;
    }

    boolean hasFailed() {
        return serving == null && refused != null;
    }

    /** Whether starting this version would only repeat the latest refusal. */
    boolean hasRefused(Version version) {
        Version latest = refused == null ? null : refused.version();
        return latest != null
                && latest.snapshot().id().equals(version.snapshot().id())
                && latest.hasSameEnvironment(version);
    }
}
