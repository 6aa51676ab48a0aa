package dev.berth.core.deploy;

import dev.berth.core.config.Settings;
import dev.berth.core.snapshot.Snapshot;

/** What a generation is made from: a snapshot, and the app's settings. */
record Version(Snapshot snapshot, Settings settings) {}
