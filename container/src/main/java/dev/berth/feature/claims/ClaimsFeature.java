package dev.berth.feature.claims;

import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Settings;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.loading.ExitError;
import dev.berth.core.routing.WebServer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Notes what each generation claims, and tells the core before a redeploy. Its hooks also keep apps from ending the JVM. */
public final class ClaimsFeature implements Feature {

    private static final Hooks IN_DOUBT = new Hooks() {
        @Override
        public Optional<String> claim(boolean libChanges) {
            return Optional.of("may claim things that Berth cannot see on this JVM");
        }
    };

    private final ClaimRecorder recorder = new ClaimRecorder();
    private final CompletableFuture<Boolean> hooked = new CompletableFuture<>();
    private final Thread main = Thread.currentThread();
    private final AtomicReference<String> lastExit = new AtomicReference<>("");

    /** The hooks go in on another thread while Jetty is set up. They are needed only once an app's code runs. */
    @Override
    public void open(Home home, Settings settings, WebServer web) {
        DaemonThreads.start("berth-claims", () -> install(this::reportExit));
    }

    @Override
    public void interceptExit(Consumer<ExitError> listener) {
        install((loader, error) -> listener.accept(error));
    }

    private void install(BiConsumer<ClassLoader, ExitError> onExit) {
        try {
            JdkHooks.install(main, call -> {
                if (call.hook().endsJvm()) {
                    ExitGuard.check(call, onExit);
                    return call.result();
                }
                return recorder.onCall(call);
            });
            hooked.complete(true);
        } catch (Exception | Error e) {
            Log.warn(
                    "Berth cannot add its hooks to this JVM: " + e,
                    "Each app stops before its next generation starts, and System.exit ends them all.");
            hooked.complete(false);
        }
    }

    private void reportExit(ClassLoader loader, ExitError error) {
        String place = Stream.of(error.getStackTrace())
                .filter(frame -> frame.getModuleName() == null && !"app".equals(frame.getClassLoaderName()))
                .findFirst()
                .map(frame -> " in " + frame.getClassName() + "." + frame.getMethodName())
                .orElse("");
        GenerationClaims claims = recorder.ownerOf(loader);
        if (claims != null) {
            claims.exit = place + ": " + error.getMessage();
        }
        String line = loader.getName() + " failed" + place + ": " + error.getMessage() + ".";
        if (!line.equals(lastExit.getAndSet(line))) {
            Log.warn(line, ExitError.ADVICE);
        }
    }

    @Override
    public Hooks attach(NewGeneration generation) {
        return hooked.join() ? new ClaimHooks(generation, recorder) : IN_DOUBT;
    }
}
