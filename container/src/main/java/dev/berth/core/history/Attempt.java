package dev.berth.core.history;

import org.jspecify.annotations.Nullable;

/**
 * Why a version is tried, and which file it comes from.
 *
 * @param file null where it comes from a snapshot that Berth has kept
 * @param sha256 of that file, if it is a WAR
 */
public record Attempt(
        Cause cause, @Nullable String file, @Nullable String sha256) {
    public static Attempt of(Cause cause) {
        return new Attempt(cause, null, null);
    }
}
