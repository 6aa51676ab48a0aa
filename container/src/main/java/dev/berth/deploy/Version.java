package dev.berth.deploy;

import dev.berth.config.Settings;
import dev.berth.store.Snapshot;

/** What a generation is made from: a snapshot, and the app's settings. */
record Version(Snapshot snapshot, Settings settings) {}
