package dev.berth.store;

import dev.berth.config.Settings;
import dev.berth.problem.Refusal;
import dev.berth.problem.Words;
import java.util.Locale;

/** How large a drop may be. */
record Limits(long bytes, int entries) {
    static Limits of(Settings settings) {
        return new Limits(settings.get(StoreSettings.MAX_SIZE), settings.get(StoreSettings.MAX_ENTRIES));
    }

    Refusal tooLarge(String drop) {
        return new Refusal(
                drop + " unpacks to more than the limit of " + Words.count(bytes, "byte") + ".",
                "Make it smaller, or raise " + StoreSettings.MAX_SIZE.key() + ".");
    }

    Refusal tooMany(String drop) {
        return new Refusal(
                String.format(Locale.ROOT, "%s has more than the limit of %,d entries.", drop, entries),
                "Make it smaller, or raise " + StoreSettings.MAX_ENTRIES.key() + ".");
    }
}
