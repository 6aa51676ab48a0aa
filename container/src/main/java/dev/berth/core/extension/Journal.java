package dev.berth.core.extension;

import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.history.AppError;
import dev.berth.core.history.Attempt;
import dev.berth.core.history.Cause;
import dev.berth.core.history.HistoryEntry;
import dev.berth.core.history.Traffic;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.verdict.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The record of what has happened to one app. The core reports to it and reads it for the tools, and works without one.
 * A generation's reports come in the order of the methods.
 */
public interface Journal {
    Journal NONE = new Journal() {};

    /** The highest number that a generation of the app has had, before a restart too. */
    default int lastGeneration() {
        return 0;
    }

    /**
     * The generation is about to be prepared.
     *
     * @param order how it follows the one that serves, and why
     */
    default void starting(int generation, Attempt attempt, Snapshot snapshot, @Nullable String order) {}

    default void serving(int generation, Duration took) {}

    default void refused(int generation, Duration took, Refusal reason) {}

    /** A newer change took its place before it served. */
    default void cancelled(int generation) {}

    default void verdict(int generation, Verdict verdict) {}

    /** A version was refused before it had a generation, as a WAR is that is not whole. */
    default void refused(Attempt attempt, Problem problem) {}

    /** The app is stopped, and this is what it will start with. */
    default void deferred(Attempt attempt, Snapshot snapshot) {}

    default void pagesEdited() {}

    /** The app was stopped or undeployed. */
    default void ended(Cause cause) {}

    /** The listener runs when the serving generation is found to be failing, and must not block. */
    default void onFailing(Runnable listener) {}

    /** The entry of the generation that serves. */
    default Optional<HistoryEntry> current() {
        return Optional.empty();
    }

    default Optional<Traffic> traffic() {
        return Optional.empty();
    }

    /** Newest first. */
    default List<HistoryEntry> entries() {
        return List.of();
    }

    /** The latest first. */
    default List<AppError> errors() {
        return List.of();
    }
}
