package dev.berth.core.snapshot;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.config.Words;
import java.util.Locale;

/** How large a drop may be. */
record DropLimits(long bytes, int entries) {
    static DropLimits of(Settings settings) {
        return new DropLimits(settings.get(SnapshotSettings.MAX_SIZE), settings.get(SnapshotSettings.MAX_ENTRIES));
    }

    Refusal tooLarge(String drop) {
        return new Refusal(
                drop + " unpacks to more than the limit of " + Words.count(bytes, "byte") + ".",
                "Make it smaller, or raise " + SnapshotSettings.MAX_SIZE.key() + ".");
    }

    Refusal tooMany(String drop) {
        return new Refusal(
                String.format(Locale.ROOT, "%s has more than the limit of %,d entries.", drop, entries),
                "Make it smaller, or raise " + SnapshotSettings.MAX_ENTRIES.key() + ".");
    }
}
