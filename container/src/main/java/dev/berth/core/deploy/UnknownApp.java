package dev.berth.core.deploy;

import dev.berth.core.config.Refusal;

/** A command named an app that is not deployed. */
public final class UnknownApp extends Refusal {
    UnknownApp(String app) {
        super("There is no app " + app + ".", "berth status lists them.");
    }
}
