package dev.berth.core.deploy;

import dev.berth.core.config.Faults;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** What a generation has taken or started, with the way to undo each. Retiring it is unwinding this stack. */
final class UndoStack {
    private final Deque<Action> actions = new ConcurrentLinkedDeque<>();
    private final String generation;

    @FunctionalInterface
    interface Action {
        void run() throws Exception;
    }

    UndoStack(String generation) {
        this.generation = generation;
    }

    void push(Action action) {
        actions.push(action);
    }

    /** Runs every action, the latest first, whatever any of them throws. One that has run is no longer held. */
    void unwind() {
        for (Action action = actions.poll(); action != null; action = actions.poll()) {
            try {
                run(action);
            } catch (Throwable fault) {
                Faults.survive(fault);
            }
        }
    }

    private void run(Action action) throws Exception {
        try {
            action.run();
        } catch (Refusal refusal) {
            Log.warn(generation + " is retired all the same.", refusal.problem());
        }
    }
}
