package dev.berth.core.deploy;

import dev.berth.core.config.Home;
import dev.berth.core.config.Settings;
import dev.berth.core.engine.Engine;
import dev.berth.core.routing.WebServer;
import dev.berth.core.snapshot.SnapshotStore;
import dev.berth.core.verdict.Unloader;
import dev.berth.feature.login.LoginFeature;
import dev.berth.feature.sessions.SessionsFeature;

/** What all apps of one Berth share. */
record Parts(
        Home home,
        Settings settings,
        SnapshotStore store,
        SharedLoaders shared,
        WebServer web,
        Engine engine,
        SessionsFeature sessions,
        LoginFeature logins,
        Unloader unloader,
        Outcomes outcomes) {}
