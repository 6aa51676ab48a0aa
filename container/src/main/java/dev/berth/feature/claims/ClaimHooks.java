package dev.berth.feature.claims;

import dev.berth.core.config.Refusal;
import dev.berth.core.engine.AppRequest;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.loading.ExitError;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.ResponseCache;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Request;

/** Answers for one generation: with what was recorded, or else with what a look at the JVM shows now. */
final class ClaimHooks implements Hooks {
    private final NewGeneration generation;
    private final ClassLoader loader;
    private final ClaimRecorder recorder;
    private final GenerationClaims claims;

    /** Thread ids rise, so one that is lower belongs to a thread that was made before the first request. */
    private volatile long firstThreadIdAfterStart;

    ClaimHooks(NewGeneration generation, ClaimRecorder recorder) {
        this.generation = generation;
        this.loader = generation.context().getClassLoader();
        this.recorder = recorder;
        this.claims = new GenerationClaims(generation);
        recorder.begin(loader, claims);
    }

    /** The app may have caught the error, or have got it on another thread. */
    @Override
    public void afterStart(Request.Handler app) throws Refusal {
        if (claims.exit != null) {
            throw new Refusal("Its start failed" + claims.exit + ".", ExitError.ADVICE);
        }
    }

    @Override
    public void beforeSwitch() {
        firstThreadIdAfterStart = new Thread(() -> {}).getId();
    }

    @Override
    public Optional<String> claim(boolean libChanges) {
        return claims.first()
                .map(Claim::text)
                .or(() -> recorder.nativeLibraryOf(loader.getParent())
                        .filter(library -> libChanges)
                        .map(library -> "runs on a lib/ that has loaded the native library " + library))
                .or(this::publishedRoot)
                .or(this::jvmDefault)
                .or(this::jobInAThread);
    }

    @Override
    public void afterStop() {
        recorder.end(loader);
    }

    private Optional<String> publishedRoot() {
        String root = generation.root().toString();
        return System.getProperties().stringPropertyNames().stream()
                .filter(key -> (System.getProperty(key) + "/").contains(root + "/"))
                .findFirst()
                .map(key -> "has published its root in the system property " + key);
    }

    private Optional<String> jvmDefault() {
        return Stream.of(
                        Authenticator.getDefault(),
                        CookieHandler.getDefault(),
                        ProxySelector.getDefault(),
                        ResponseCache.getDefault(),
                        Thread.getDefaultUncaughtExceptionHandler())
                .filter(each -> each != null && loader.equals(each.getClass().getClassLoader()))
                .findFirst()
                .map(each -> "has made " + each.getClass().getName() + " a default of the JVM");
    }

    private Optional<String> jobInAThread() {
        // Berth's threads and all that apps start are in this group or below it.
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        Thread[] threads = new Thread[2 * group.activeCount()];
        boolean anyAsync = generation.context().openRequests().stream().anyMatch(AppRequest::isAsync);
        return Stream.concat(
                        Arrays.stream(threads, 0, group.enumerate(threads)),
                        List.copyOf(claims.virtualThreads).stream())
                .filter(thread -> loader.equals(thread.getContextClassLoader())
                        && !thread.getName().startsWith("berth-"))
                .flatMap(thread ->
                        Jobs.ofThread(thread, claims.ownCode, anyAsync && thread.getId() > firstThreadIdAfterStart)
                                .stream())
                .findFirst();
    }
}
