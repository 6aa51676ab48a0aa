package dev.berth.core.deploy;

import dev.berth.core.config.Log;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.deploy.AppState.Refused;
import dev.berth.core.deploy.Policy.Effect;
import dev.berth.core.history.Attempt;
import dev.berth.core.history.Cause;
import dev.berth.core.snapshot.KeptReleases.As;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Carries out one app's steps that serve a version, and notes the outcome. Only jobs of the app's queue call it. */
record ServeSteps(
        String app,
        AtomicReference<AppState> state,
        Versions versions,
        Generations generations,
        Redeployer redeployer,
        EventLog log) {

    /**
     * Returns whether the step has worked.
     *
     * @param superseded whether a newer change is waiting, for which the start of a new version is cancelled
     */
    boolean take(Step.Serve step, DropReport drop, Task task, BooleanSupplier superseded) throws Refusal {
        String servedBefore = generations.servingName();
        if (servedBefore == null && !now().stopped()) {
            generations.holdRequests();
        }
        Attempt attempt = versions.attemptOf(step.source(), drop, task);
        try (Version version = versions.make(step, now().withDrop(drop), task, attempt)) {
            Effect effect = version == null ? Effect.SKIP : Policy.effectOf(now(), step, version);
            if (version == null || effect == Effect.SKIP) {
                return false;
            }
            if (effect != Effect.DEFER) {
                apply(effect, step.source(), version, () -> step.source().isNewVersion() && superseded.getAsBoolean());
            } else {
                defer(step.source(), version);
            }
            return true;
        } catch (Refusal refusal) {
            throw refused(step, attempt, servedBefore, refusal);
        } catch (RuntimeException | Error fault) {
            throw refused(step, attempt, servedBefore, Refusal.ofFault(fault));
        }
    }

    /**
     * The state keeps the serving snapshot open, so that it can always start again. The shared loader is taken from
     * the generation, since lib/ may have changed after the version was made.
     */
    void noteServing(@Nullable Version version, @Nullable Refused refused) {
        String sharedLoader = generations.servingSharedLoader();
        Version serving =
                version == null || sharedLoader == null ? null : version.copy(version.settings(), sharedLoader);
        try (Version before = now().serving()) {
            state.updateAndGet(old -> old.withServing(serving).withRefused(refused));
        }
    }

    private void apply(Effect effect, Step.Source source, Version version, BooleanSupplier superseded) throws Refusal {
        if (effect != Effect.NOTHING && source.isNewVersion()) {
            version.snapshot().notes().forEach(note -> Log.info(app + ": " + note));
        }
        if (effect == Effect.REPLACE) {
            redeployer.replace(now().serving(), version, superseded);
        } else if (effect == Effect.SHOW_PAGES) {
            generations.showPages(version.snapshot());
        }
        noteServing(version, refusalThatStays(source, version));
        if (effect != Effect.NOTHING) {
            versions.kept.served(
                    version.snapshot(),
                    effect == Effect.SHOW_PAGES ? As.EDIT : version.isFromOutside() ? As.NEW : As.AGAIN);
            versions.kept.keepSettings(version.settings().asWritten());
        }
        if (source.isNewVersion()) {
            versions.saveRollback(version);
        } else if (source == Step.Source.LAST_GOOD) {
            Log.warn(generations.servingName() + " is the last good snapshot, and serves in place of the drop");
        } else if (source == Step.Source.LAST_GOOD_SETTINGS) {
            Log.warn(generations.servingName() + " serves with its last good settings, in place of the settings file");
        }
    }

    /** An upload becomes the drop, and so needs no more than its entry in the journal. */
    private void defer(Step.Source source, Version version) {
        generations.journal.deferred(version.attempt(), version.snapshot());
        noteServing(null, null);
        if (source == Step.Source.EARLIER) {
            versions.kept.served(version.snapshot(), As.AGAIN);
            versions.saveRollback(version);
        }
    }

    /** A reload settles any refusal but that of the drop, which still lies in deploy/. */
    private @Nullable Refused refusalThatStays(Step.Source source, Version version) {
        Refused refused = now().refused();
        boolean settledByReload = version.attempt().cause() == Cause.RELOAD && refused != null && !refused.ofDrop();
        return source.isNewVersion() || settledByReload ? null : refused;
    }

    private Refusal refused(Step.Serve step, Attempt attempt, @Nullable String servedBefore, Refusal refusal) {
        if (refusal instanceof FailedStart start && start.isCancelled()) {
            Log.info(app + "#" + start.generation + " is cancelled, since a newer change has come");
            noteServing(now().serving(), now().refused());
            return start.reason;
        }
        if (step.source().isFallBack()) {
            Refused first = now().refused();
            if (first == null || !first.problem().equals(refusal.problem())) {
                Log.warn(app + "'s last good snapshot does not start either. "
                        + refusal.problem().what());
            }
            return refusal;
        }
        Version tried = refusal instanceof FailedStart start ? start.version : null;
        if (tried == null) {
            generations.journal.refused(attempt, refusal.problem());
        }
        Problem problem = log.refused(app, servedBefore, generations.servingName(), refusal);
        noteServing(now().serving(), new Refused(problem, tried, step.source() == Step.Source.DROP));
        return new Refusal(problem);
    }

    private AppState now() {
        return Objects.requireNonNull(state.get());
    }
}
