package dev.berth.core.deploy;

import org.jspecify.annotations.Nullable;

/**
 * Something that has happened to an app or to one of its loaders.
 *
 * @param generation null where there was none, as for a WAR that is not whole
 * @param millis how long the start took, for {@link Kind#SERVING}
 */
public record Event(Kind kind, String app, @Nullable Integer generation, long millis) {
    public enum Kind {
        SERVING,
        REFUSED,
        STOPPED,
        UNDEPLOYED,
        UNLOADED,
        RETAINED;

        public boolean isVerdict() {
            return this == UNLOADED || this == RETAINED;
        }
    }
}
