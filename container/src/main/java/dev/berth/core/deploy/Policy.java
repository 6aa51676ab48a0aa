package dev.berth.core.deploy;

import static dev.berth.core.deploy.Step.Source.DROP;
import static dev.berth.core.deploy.Step.Source.EARLIER;
import static dev.berth.core.deploy.Step.Source.LAST_GOOD;
import static dev.berth.core.deploy.Step.Source.SERVING;
import static dev.berth.core.deploy.Step.Source.UPLOAD;
import static dev.berth.core.deploy.Step.When.ALWAYS;
import static dev.berth.core.deploy.Step.When.IF_CHANGED;
import static dev.berth.core.deploy.Step.When.IF_UNTRIED;

import dev.berth.core.config.Problem;
import dev.berth.core.deploy.Step.Refuse;
import dev.berth.core.deploy.Step.Serve;
import dev.berth.core.deploy.Step.Undeploy;
import java.util.List;
import java.util.stream.Stream;

/**
 * The only code that chooses what an app serves. It reads no file and changes nothing. {@link #decide} says what to
 * try, and since only a copy of a drop shows what has changed in it, {@link #effectOf} says what that copy calls for.
 */
final class Policy {
    static final Problem STOPPING = new Problem("Berth is stopping.", "");

    private static final List<Step> FALL_BACKS =
            List.of(new Serve(LAST_GOOD, IF_UNTRIED), new Serve(Step.Source.LAST_GOOD_SETTINGS, IF_UNTRIED));
    private static final Step KEEP_SERVING = new Serve(SERVING, IF_UNTRIED);

    enum Effect {
        /** Go on to the next step. */
        SKIP,
        /** This version serves already. */
        NOTHING,
        SHOW_PAGES,
        REPLACE,
        /** The app is stopped. This version is the one to serve when it starts. */
        DEFER
    }

    private Policy() {}

    /** The steps to take in turn, until one has worked. */
    static List<Step> decide(String app, AppState state, Command command) {
        if (state.stopping()) {
            return List.of(new Refuse(STOPPING));
        }
        if (state.stopped()) {
            return whileStopped(app, state, command);
        }
        DropReport drop = state.drop();
        boolean serves = state.serving() != null;
        return switch (command) {
            case DROP_CHANGED ->
                switch (drop.status()) {
                    case ABSENT -> state.deployed() ? List.of(new Undeploy()) : List.of();
                    case ARRIVING -> List.of();
                    case STALLED, WAR, DIRECTORY -> orLastGood(state, new Serve(DROP, IF_CHANGED));
                };
            case ENVIRONMENT_CHANGED -> {
                // A refused drop may have been waiting for this. If it still fails, the serving snapshot moves over.
                if (drop.isComplete()) {
                    Step serveDrop = new Serve(DROP, IF_UNTRIED);
                    yield serves ? List.of(serveDrop, KEEP_SERVING) : orLastGood(state, serveDrop);
                }
                yield serves ? List.of(KEEP_SERVING) : List.of();
            }
            case ARRIVAL_OVERDUE -> drop.status() == DropReport.Status.ARRIVING && !serves ? FALL_BACKS : List.of();
            case CLASHED -> serves ? List.of(new Serve(SERVING, ALWAYS)) : List.of();
            case DEPLOY -> orLastGood(state, new Serve(UPLOAD, ALWAYS));
            case SERVE_DROP -> List.of(new Serve(DROP, ALWAYS));
            case SHOW_DROP -> List.of(new Serve(DROP, Step.When.IN_PLACE));
            case RELOAD -> serves ? List.of(new Serve(SERVING, ALWAYS)) : bringUp(app, state);
            case START -> serves ? List.of() : bringUp(app, state);
            case ROLLBACK -> rollBack(app);
            case STOP -> List.of(new Step.Stop());
        };
    }

    /** Nothing starts a stopped app but {@code berth start}. What it will serve then can be chosen meanwhile. */
    private static List<Step> whileStopped(String app, AppState state, Command command) {
        return switch (command) {
            case DROP_CHANGED ->
                state.deployed() && state.drop().status() == DropReport.Status.ABSENT
                        ? List.of(new Undeploy())
                        : List.of();
            case DEPLOY -> List.of(new Serve(UPLOAD, ALWAYS));
            case ROLLBACK -> rollBack(app);
            case RELOAD, SERVE_DROP, SHOW_DROP ->
                List.of(refuse(app + " is stopped.", "berth start puts it back into service."));
            case ENVIRONMENT_CHANGED, ARRIVAL_OVERDUE, CLASHED, STOP, START -> List.of();
        };
    }

    private static List<Step> bringUp(String app, AppState state) {
        return state.drop().isComplete() || state.drop().status() == DropReport.Status.STALLED
                ? orLastGood(state, new Serve(DROP, ALWAYS))
                : Stream.concat(FALL_BACKS.stream(), Stream.of(refuse(app + " has no complete drop yet.", "")))
                        .toList();
    }

    private static List<Step> rollBack(String app) {
        return List.of(
                new Serve(EARLIER, ALWAYS),
                refuse(app + " has no earlier release to return to.", "berth history lists those that are kept."));
    }

    /** What it takes to serve the version that was made for this step. */
    static Effect effectOf(AppState state, Serve step, Version version) {
        if (step.when() == IF_UNTRIED && (state.stopping() || state.hasRefused(version))) {
            return Effect.SKIP;
        }
        if (state.stopped()) {
            return Effect.DEFER;
        }
        Version serving = state.serving();
        if (step.when() == ALWAYS
                || serving == null
                || !version.hasSameEnvironment(serving)
                || version.touched() != serving.touched()) {
            return Effect.REPLACE;
        }
        return switch (version.snapshot().since(serving.snapshot())) {
            case NONE -> Effect.NOTHING;
            case PAGES -> state.drop().status() == DropReport.Status.DIRECTORY ? Effect.SHOW_PAGES : Effect.REPLACE;
            case CODE -> step.when() == Step.When.IN_PLACE ? Effect.SHOW_PAGES : Effect.REPLACE;
        };
    }

    /** An app that serves goes on doing so after a refusal. Any other falls back. */
    private static List<Step> orLastGood(AppState state, Step step) {
        return state.serving() == null
                ? Stream.concat(Stream.of(step), FALL_BACKS.stream()).toList()
                : List.of(step);
    }

    private static Step refuse(String what, String action) {
        return new Refuse(new Problem(what, action));
    }
}
