package dev.berth.core.deploy;

import dev.berth.core.config.Settings;
import dev.berth.core.history.Attempt;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.watch.Drop;
import org.jspecify.annotations.Nullable;

/**
 * All that a generation is made from. Closing it closes the handle on the snapshot, and it can still be compared.
 *
 * @param sharedLoader the name of the loader of lib/
 * @param touched the drop's {@link Drop#touched}, or 0
 * @param rolledBackFrom identifies the drop in whose place another release serves
 */
record Version(
        Snapshot snapshot,
        Settings settings,
        String sharedLoader,
        long touched,
        @Nullable String rolledBackFrom,
        Attempt attempt)
        implements AutoCloseable {

    boolean hasSameEnvironment(Version other) {
        return settings.sameAs(other.settings) && sharedLoader.equals(other.sharedLoader);
    }

    /** Whether it comes from a drop or an upload, and not from the releases that Berth has kept. */
    boolean isFromOutside() {
        return attempt.file() != null;
    }

    /** The same code with a handle of its own. */
    Version copy(Settings newSettings, String newSharedLoader) {
        return new Version(snapshot.share(), newSettings, newSharedLoader, touched, rolledBackFrom, attempt);
    }

    Version withTouched(long time) {
        return new Version(snapshot, settings, sharedLoader, time, rolledBackFrom, attempt);
    }

    Version withAttempt(Attempt next) {
        return new Version(snapshot, settings, sharedLoader, touched, rolledBackFrom, next);
    }

    @Override
    public void close() {
        snapshot.close();
    }
}
