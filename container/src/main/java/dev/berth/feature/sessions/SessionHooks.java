package dev.berth.feature.sessions;

import dev.berth.core.extension.Hooks;
import java.time.Duration;
import org.eclipse.jetty.server.Request;

/** Ties one generation's HTTP sessions to its switch and its drain. */
record SessionHooks(BerthSessionHandler handler) implements Hooks {
    @Override
    public void beforeSwitch() {
        handler.serving();
    }

    @Override
    public int sessionCount() {
        return handler.count();
    }

    @Override
    public void beforeDrain(Duration limit) {
        handler.beforeDrain();
    }

    /** True while a slow request is using the session here. It blocks while only quick ones are. */
    @Override
    public boolean keeps(Request request) {
        return handler.keeps(request);
    }

    /** Passes the sessions on to the serving generation, or else to disk, and tells no listener that they ended. */
    @Override
    public void afterDrain() {
        handler.retire();
    }
}
