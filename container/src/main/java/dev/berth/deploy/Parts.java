package dev.berth.deploy;

import dev.berth.config.Home;
import dev.berth.config.Settings;
import dev.berth.engine.Engine;
import dev.berth.login.Logins;
import dev.berth.serving.WebServer;
import dev.berth.sessions.Sessions;
import dev.berth.store.Store;
import dev.berth.unloading.Unloader;

/** What all apps of one Berth share. */
record Parts(
        Home home,
        Settings settings,
        Store store,
        SharedLoaders shared,
        WebServer web,
        Engine engine,
        Sessions sessions,
        Logins logins,
        Unloader unloader,
        Outcomes outcomes) {}
