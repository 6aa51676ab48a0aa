package dev.berth.core.deploy;

import dev.berth.core.config.Log;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.deploy.AppState.Refused;
import dev.berth.core.deploy.Policy.Effect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A name and its context path, which outlives its generations. For each command it asks the {@link Policy} what to do,
 * does that, and updates its state.
 */
final class App {
    final String name;
    final CommandQueue queue;
    final Generations generations;

    /** Completes once the app's first drop has served, been refused or vanished. */
    final CompletableFuture<Void> settled = new CompletableFuture<>();

    private final Versions versions;
    private final Redeployer redeployer;
    private final EventLog log;
    private final AtomicInteger supersedingJobs = new AtomicInteger();
    private volatile AppState state = AppState.NEW;

    /** The generation that the latest restart after a clash left serving. */
    private @Nullable String restarted;

    /** Whether the latest start that was tried for a drop was cancelled. Only jobs of the queue use it. */
    private boolean dropWasCancelled;

    App(
            String name,
            CommandQueue queue,
            Versions versions,
            Generations generations,
            Redeployer redeployer,
            EventLog log) {
        this.name = name;
        this.queue = queue;
        this.versions = versions;
        this.redeployer = redeployer;
        this.generations = generations;
        this.log = log;
        generations.onClash(this::onClash);
    }

    AppState state() {
        return state;
    }

    synchronized void update(UnaryOperator<AppState> change) {
        state = change.apply(state);
    }

    /** From now on requests for the app's path wait for a generation, and never fall through to ROOT. */
    synchronized void takePath() {
        if (!state.deployed()) {
            generations.addRoute();
            state = state.withDeployed(true);
        }
    }

    /** Gives up the path and the history, unless a drop has come back meanwhile. */
    boolean releasePath() {
        synchronized (this) {
            if (state.drop().status() != DropReport.Status.ABSENT) {
                return false;
            }
            generations.removeRoute();
            state = state.withDeployed(false);
        }
        noteServing(null, null);
        versions.forgetHistory();
        return true;
    }

    /** Is called on the watcher's thread. A report that a newer one overtakes in the queue is not acted on. */
    @SuppressWarnings("ReferenceEquality")
    synchronized void onDrop(DropReport report) {
        state = state.withDrop(report);
        if (report.status() != DropReport.Status.ABSENT) {
            takePath();
        }
        queue.submit(() -> {
            AppState now = state;
            if (now.drop() == report) {
                run(now, Command.DROP_CHANGED, null);
            }
        });
    }

    /**
     * The clash may be that of a start under way, or be over by the time that the queue gets to it. One that a restart
     * has not mended is with a retained loader, and no further restart would.
     */
    private void onClash() {
        queue.submit(() -> {
            if (generations.servingClash().isPresent() && !Objects.equals(generations.servingName(), restarted)) {
                try {
                    run(state, Command.CLASHED, null);
                } finally {
                    restarted = generations.servingName();
                }
            }
        });
    }

    /** Queues the command. Where it is refused, the log says so. */
    void submit(Command command) {
        queue.submit(() -> run(state, command, null));
    }

    /** Queues the command and waits for it. */
    AppStatus call(Command command) throws Refusal {
        queue.call(() -> run(state, command, null));
        return status();
    }

    /** Queues a job that replaces or removes the drop, and waits for it. A start that is under way is cancelled. */
    void callSuperseding(CommandQueue.Job job) throws Refusal {
        supersedingJobs.incrementAndGet();
        queue.call(() -> {
            supersedingJobs.decrementAndGet();
            try {
                job.run();
                dropWasCancelled = false;
            } catch (Refusal refusal) {
                if (dropWasCancelled) {
                    submit(Command.DROP_CHANGED);
                }
                throw refusal;
            }
        });
    }

    boolean serves() {
        return state.serving() != null;
    }

    /** Only a job of the queue may call this. It throws the first refusal, even if a fall-back then serves. */
    void run(AppState from, Command command, @Nullable Path upload) throws Refusal {
        List<Refusal> refusals = new ArrayList<>();
        dropWasCancelled &= command != Command.DROP_CHANGED;
        for (Step step : Policy.decide(name, from, command)) {
            try {
                if (take(step, from.drop(), upload)) {
                    break;
                }
            } catch (StartWatch.Cancelled cancelled) {
                if (command == Command.ENVIRONMENT_CHANGED) {
                    // If the newer drop is refused, what serves must still move to the new lib/ or settings.
                    submit(command);
                }
                dropWasCancelled |= command == Command.DROP_CHANGED;
                throw cancelled;
            } catch (Refusal refusal) {
                refusals.add(refusal);
            }
        }
        AppState now = state;
        if (now.hasFailed()) {
            generations.refuseRequests();
        }
        boolean waitedLongEnough =
                command == Command.ARRIVAL_OVERDUE && now.drop().status() == DropReport.Status.ARRIVING;
        if (now.isSettled() || waitedLongEnough) {
            settled.complete(null);
        }
        if (!refusals.isEmpty()) {
            throw refusals.get(0);
        }
    }

    /** Starts no more generations, and completes once those that there are have drained and stopped. */
    CompletableFuture<Void> shutDown() {
        update(AppState::withStopping);
        generations.shutdown.complete(null);
        return queue.add(() -> {
                    generations.refuseRequests();
                    generations.retireServing();
                    settled.complete(null);
                })
                .thenCompose(nothing -> generations.retired());
    }

    AppStatus status() {
        return AppStatus.of(name, state, generations.serving(), generations.all(), redeployer.order());
    }

    /** Returns whether the step has worked. */
    private boolean take(Step step, DropReport drop, @Nullable Path upload) throws Refusal {
        if (step instanceof Step.Refuse refuse) {
            throw new Refusal(refuse.problem());
        }
        if (step instanceof Step.Serve serve) {
            return serve(serve, drop, upload);
        }
        if (releasePath()) {
            log.undeployed(name, generations.serving());
            generations.retireServing();
        }
        return true;
    }

    private boolean serve(Step.Serve step, DropReport drop, @Nullable Path upload) throws Refusal {
        String servedBefore = generations.servingName();
        if (servedBefore == null) {
            generations.holdRequests();
        }
        try (Version version = versions.make(step, state.withDrop(drop), upload)) {
            Effect effect = version == null ? Effect.SKIP : Policy.effectOf(state, step, version);
            if (version == null || effect == Effect.SKIP) {
                return false;
            }
            BooleanSupplier superseded = () -> step.source().isNewVersion()
                    && (supersedingJobs.get() > 0 || state.drop().supersedes(drop));
            apply(effect, step.source(), version, superseded);
            return true;
        } catch (Refusal refusal) {
            throw refused(step, servedBefore, refusal);
        } catch (RuntimeException | Error fault) {
            throw refused(step, servedBefore, Refusal.ofFault(fault));
        }
    }

    private void apply(Effect effect, Step.Source source, Version version, BooleanSupplier superseded) throws Refusal {
        if (effect != Effect.NOTHING && source.isNewVersion()) {
            version.snapshot().notes().forEach(note -> Log.info(name + ": " + note));
        }
        if (effect == Effect.REPLACE) {
            redeployer.replace(state.serving(), version, superseded);
        } else if (effect == Effect.SHOW_PAGES) {
            generations.showPages(version.snapshot());
        }
        noteServing(version, source.isNewVersion() ? null : state.refused());
        if (effect != Effect.NOTHING) {
            versions.addToHistory(version);
        }
        if (source.isNewVersion()) {
            versions.saveRollback(version);
        } else if (source == Step.Source.LAST_GOOD) {
            Log.warn(generations.servingName() + " is the last good snapshot, and serves in place of the drop");
        } else if (source == Step.Source.LAST_GOOD_SETTINGS) {
            Log.warn(generations.servingName() + " serves with its last good settings, in place of the settings file");
        }
    }

    private Refusal refused(Step.Serve step, @Nullable String servedBefore, Refusal refusal) {
        if (refusal instanceof FailedStart start && start.isCancelled()) {
            Log.info(name + "#" + start.generation + " is cancelled, since a newer change has come");
            noteServing(state.serving(), state.refused());
            return start.reason;
        }
        if (step.source().isFallBack()) {
            Refused first = state.refused();
            if (first == null || !first.problem().equals(refusal.problem())) {
                Log.warn(name + "'s last good snapshot does not start either. "
                        + refusal.problem().what());
            }
            return refusal;
        }
        Problem problem = log.refused(name, servedBefore, generations.servingName(), refusal);
        Version tried = refusal instanceof FailedStart start ? start.version : null;
        noteServing(state.serving(), new Refused(problem, tried));
        return new Refusal(problem);
    }

    /**
     * The state keeps the serving snapshot open, so that it can always start again. The shared loader is taken from
     * the generation, since lib/ may have changed after the version was made.
     */
    private void noteServing(@Nullable Version version, @Nullable Refused refused) {
        String sharedLoader = generations.servingSharedLoader();
        Version serving =
                version == null || sharedLoader == null ? null : version.copy(version.settings(), sharedLoader);
        try (Version before = state.serving()) {
            update(now -> now.withServing(serving).withRefused(refused));
        }
    }
}
