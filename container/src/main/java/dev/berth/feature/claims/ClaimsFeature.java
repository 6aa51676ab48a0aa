package dev.berth.feature.claims;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Settings;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.routing.WebServer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Notes what each generation claims, and tells the core before a redeploy. */
public final class ClaimsFeature implements Feature {
    private static final Hooks IN_DOUBT = new Hooks() {
        @Override
        public Optional<String> claim(boolean libChanges) {
            return Optional.of("may claim things that Berth cannot see on this JVM");
        }
    };

    private final ClaimRecorder recorder = new ClaimRecorder();
    private final CompletableFuture<Boolean> hooked = new CompletableFuture<>();

    /** The hooks go in on another thread while Jetty is set up. They are needed only once an app's code runs. */
    @Override
    public void open(Home home, Settings settings, WebServer web) {
        DaemonThreads.start("berth-claims", () -> {
            try {
                JdkHooks.install(recorder::onCall);
                hooked.complete(true);
            } catch (Exception | Error e) {
                Log.warn("Berth cannot see what apps claim, so each stops before its next generation starts: " + e);
                hooked.complete(false);
            }
        });
    }

    @Override
    public Hooks attach(NewGeneration generation) {
        return hooked.join() ? new ClaimHooks(generation, recorder) : IN_DOUBT;
    }
}
