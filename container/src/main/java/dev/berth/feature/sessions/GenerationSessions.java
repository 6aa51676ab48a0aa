package dev.berth.feature.sessions;

import org.eclipse.jetty.server.Request;

/** The HTTP sessions of one generation. It holds that generation's loader. */
public final class GenerationSessions {
    private final BerthSessionHandler keeper;

    GenerationSessions(BerthSessionHandler keeper) {
        this.keeper = keeper;
    }

    /** To be called just before the switch to this generation. */
    public void serving() {
        keeper.serving();
    }

    /**
     * Whether this draining generation must take a new request, because a slow request is using its session here.
     * It blocks while only quick ones are, and never for a request without such a session.
     */
    public boolean keeps(Request request) {
        return keeper.keeps(request);
    }

    /**
     * Passes the sessions on to the serving generation, or else to disk, and tells no listener that they ended. To be
     * called after the drain and before the stop, for a refused generation too. It runs the app's serialisation code.
     */
    public void retire() {
        keeper.retire();
    }

    /** The sessions that this machine holds for this generation. */
    public int count() {
        return keeper.count();
    }
}
