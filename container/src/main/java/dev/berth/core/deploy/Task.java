package dev.berth.core.deploy;

import dev.berth.core.history.Cause;
import org.jspecify.annotations.Nullable;

/**
 * A command, with why it has come and what it names.
 *
 * @param release the id of the release to roll back to, or null where there is none
 */
record Task(
        Command command,
        Cause cause,
        @Nullable Upload upload,
        @Nullable String release) {
    Task(Command command, Cause cause) {
        this(command, cause, null, null);
    }
}
