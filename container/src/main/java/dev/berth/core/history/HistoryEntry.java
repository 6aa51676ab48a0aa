package dev.berth.core.history;

import org.jspecify.annotations.Nullable;

/**
 * One line of an app's history. The API answers with this record as it is, and docs/api.md explains its fields.
 *
 * @param release the number of the generation in which the same content first served
 * @param kept whether a rollback can return to it
 */
public record HistoryEntry(
        long time,
        String cause,
        @Nullable Integer generation,
        String outcome,
        boolean current,
        @Nullable Integer release,
        boolean kept,
        @Nullable String file,
        @Nullable String sha256,
        @Nullable String snapshot,
        @Nullable String version,
        @Nullable String commit,
        @Nullable String order,
        @Nullable Long millis,
        long requests,
        long errors,
        long edits,
        @Nullable String problem,
        @Nullable String advice,
        @Nullable String trace,
        @Nullable String verdict) {

    public Build build() {
        return new Build(version, commit);
    }

    /** "release 3, version 1.4.2 (a1b2c3d), from shop.war". */
    public String describeRelease() {
        String build = build().toString();
        return "release " + release + (build.isEmpty() ? "" : ", version " + build)
                + (file == null ? "" : ", from " + file);
    }
}
