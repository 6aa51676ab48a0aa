package dev.berth.core.deploy;

import dev.berth.core.config.Problem;

/** One thing to try. An app takes the steps that {@link Policy#decide} gives it in turn, until one has worked. */
sealed interface Step {
    /** Makes a version of the source, with today's settings and shared loader, and serves it. */
    record Serve(Source source, When when) implements Step {}

    record Undeploy() implements Step {}

    /** Takes the app out of service. */
    record Stop() implements Step {}

    record Refuse(Problem problem) implements Step {}

    enum Source {
        /** What is in deploy/, or the snapshot that a rollback has put in its place. */
        DROP,
        /** What {@code berth deploy} has sent. */
        UPLOAD,
        /** The release that a rollback returns to. */
        EARLIER,
        SERVING,
        /** The snapshot that served last, perhaps before a restart. */
        LAST_GOOD,
        /** That snapshot with the settings that it served with, where today's differ. */
        LAST_GOOD_SETTINGS;

        boolean isFallBack() {
            return this == LAST_GOOD || this == LAST_GOOD_SETTINGS;
        }

        /** Whether serving this settles a refusal. A fall-back leaves the drop's problem on show. */
        boolean isNewVersion() {
            return this == DROP || this == UPLOAD || this == EARLIER;
        }
    }

    enum When {
        ALWAYS,
        /** Only if it differs from what serves. */
        IF_CHANGED,
        /** Only if it differs from what serves, and also from what was last refused. */
        IF_UNTRIED,
        /** Only if it differs from what serves, and then without a new generation. */
        IN_PLACE
    }
}
