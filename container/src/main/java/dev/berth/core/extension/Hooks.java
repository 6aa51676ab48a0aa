package dev.berth.core.extension;

import dev.berth.core.config.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;

/**
 * A feature's part in the life of one generation, in the order of the calls. The two that end it are called whatever
 * went wrong before, also for a generation that never started. The core drops the hooks then, so they may hold the
 * generation's loader.
 */
public interface Hooks {
    Hooks NONE = new Hooks() {};

    /** Wraps the handler that gets the generation's requests. Nobody starts or stops the result. */
    default Handler wrap(Handler app) {
        return app;
    }

    /**
     * The app has started, and a refusal still keeps it from serving. This counts towards start-time.
     *
     * @param app takes requests into this generation, which none from outside can reach yet
     */
    default void afterStart(Request.Handler app) throws Refusal, InterruptedException {}

    /** How long {@link #warmUp} means to take at most, which comes on top of start-time. With zero it is not called. */
    default Duration warmUpTime() {
        return Duration.ZERO;
    }

    /** Does what the first requests would otherwise wait for. A refusal still keeps the app from serving. */
    default void warmUp() throws Refusal, InterruptedException {}

    default void beforeSwitch() {}

    /**
     * A request from outside has ended. This runs on its thread, and must be quick.
     *
     * @param wasCutOff whether its answer did not reach its end
     */
    default void requestEnded(Request request, int status, boolean wasCutOff) {}

    /** For the status of the app. */
    default int sessionCount() {
        return 0;
    }

    /** For the status of the app: each thing that it declares and that has no effect, in one line. */
    default List<String> withoutEffect() {
        return List.of();
    }

    /**
     * What this generation has that two copies of the app cannot share, if anything. The next one then starts only after
     * it has stopped. The text completes "shop#3 ...", as "listens on port 9000" does.
     *
     * @param libChanges whether the next generation runs on another shared loader
     */
    default Optional<String> claim(boolean libChanges) {
        return Optional.empty();
    }

    /** Ends connections that the count of requests does not see. The time that it takes is part of the limit. */
    default void beforeDrain(Duration limit) {}

    /** Whether a new request must still go to this generation while it drains. It may block for a moment. */
    default boolean keeps(Request request) {
        return false;
    }

    /** No request is left, and the app is about to stop. This has no time limit, and must set its own for the app's code. */
    default void afterDrain() {}

    /** The app has stopped, and its loader is still open. */
    default void afterStop() {}
}
