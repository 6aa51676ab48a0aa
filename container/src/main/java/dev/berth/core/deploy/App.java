package dev.berth.core.deploy;

import dev.berth.core.config.Log;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.history.Cause;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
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
    final Versions versions;
    final ReleaseWatch watch;
    /** Completes once the app's first drop has served, been refused or vanished. */
    final CompletableFuture<Void> settled = new CompletableFuture<>();

    private final ServeSteps steps;
    private final StopMark stopMark;
    private final AtomicReference<AppState> state;
    private final AtomicInteger supersedingJobs = new AtomicInteger();
    private volatile boolean foundAtLaunch;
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
            StopMark stopMark,
            EventLog log) {
        this.name = name;
        this.queue = queue;
        this.versions = versions;
        this.generations = generations;
        this.stopMark = stopMark;
        state = new AtomicReference<>(AppState.NEW.withStopped(stopMark.isSet()));
        steps = new ServeSteps(name, state, versions, generations, redeployer, log);
        watch = new ReleaseWatch(
                name,
                queue,
                generations,
                versions.kept,
                release -> run(new Task(Command.ROLLBACK, Cause.WATCH, null, release)));
        generations.onClash(this::onClash);
    }

    AppState state() {
        return Objects.requireNonNull(state.get());
    }

    void update(UnaryOperator<AppState> change) {
        state.updateAndGet(change);
    }

    /** From now on requests for the app's path wait for a generation, and never fall through to ROOT. */
    synchronized void takePath() {
        if (!state().deployed()) {
            generations.addRoute();
            update(now -> now.withDeployed(true).withRefused(null));
            if (state().stopped()) {
                Log.info(name + " is stopped, and answers 503 until berth start");
            }
        }
    }

    /** Gives up the path, unless a drop has come back meanwhile. */
    boolean releasePath() {
        synchronized (this) {
            if (state().drop().status() != DropReport.Status.ABSENT) {
                return false;
            }
            generations.removeRoute();
            update(now -> now.withDeployed(false));
        }
        steps.noteServing(null, null);
        versions.kept.undeployed();
        return true;
    }

    /** Is called on the watcher's thread. A report that a newer one overtakes in the queue is not acted on. */
    @SuppressWarnings("ReferenceEquality")
    synchronized void onDrop(DropReport report, boolean atLaunch) {
        foundAtLaunch |= atLaunch;
        update(now -> now.withDrop(report));
        if (report.status() != DropReport.Status.ABSENT) {
            takePath();
        }
        queue.submit(() -> {
            AppState now = state();
            if (now.drop() == report) {
                run(
                        now,
                        new Task(Command.DROP_CHANGED, foundAtLaunch && !settled.isDone() ? Cause.LAUNCH : Cause.DROP));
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
                    run(new Task(Command.CLASHED, Cause.CLASH));
                } finally {
                    restarted = generations.servingName();
                }
            }
        });
    }

    /** Queues the task. Where it is refused, the log says so. */
    void submit(Task task) {
        queue.submit(() -> run(task));
    }

    /** Queues a job that replaces or removes what serves, and waits for it. A start that is under way is cancelled. */
    void callSuperseding(CommandQueue.Job job) throws Refusal {
        supersedingJobs.incrementAndGet();
        queue.call(() -> {
            supersedingJobs.decrementAndGet();
            try {
                job.run();
                dropWasCancelled = false;
            } catch (Refusal refusal) {
                if (dropWasCancelled) {
                    submit(new Task(Command.DROP_CHANGED, Cause.DROP));
                }
                throw refusal;
            }
        });
    }

    boolean serves() {
        return state().serving() != null;
    }

    /** Only a job of the queue may call this. It throws the first refusal, even if a fall-back then serves. */
    void run(Task task) throws Refusal {
        run(state(), task);
    }

    private void run(AppState from, Task task) throws Refusal {
        Optional<String> releaseBefore = versions.kept.current();
        try {
            takeSteps(from, task);
        } finally {
            watch.endIfReplaced();
        }
        Version serving = state().serving();
        if (serving != null) {
            watch.beginIfWanted(task, serving, releaseBefore);
        }
    }

    private void takeSteps(AppState from, Task task) throws Refusal {
        Command command = task.command();
        List<Refusal> refusals = new ArrayList<>();
        dropWasCancelled &= command != Command.DROP_CHANGED;
        for (Step step : Policy.decide(name, from, command)) {
            try {
                if (take(step, from.drop(), task)) {
                    break;
                }
            } catch (StartWatch.Cancelled cancelled) {
                if (command == Command.ENVIRONMENT_CHANGED) {
                    // If the newer drop is refused, what serves must still move to the new lib/ or settings.
                    submit(task);
                }
                dropWasCancelled |= command == Command.DROP_CHANGED;
                throw cancelled;
            } catch (Refusal refusal) {
                refusals.add(refusal);
            }
        }
        AppState now = state();
        if (now.hasFailed() || now.stopped()) {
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

    /** Returns whether the step has worked. */
    private boolean take(Step step, DropReport drop, Task task) throws Refusal {
        if (step instanceof Step.Refuse refuse) {
            throw new Refusal(refuse.problem());
        }
        if (step instanceof Step.Serve serve) {
            return steps.take(
                    serve,
                    drop,
                    task,
                    () -> supersedingJobs.get() > 0 || state().drop().supersedes(drop));
        }
        if (step instanceof Step.Stop) {
            setStopped(true);
            generations.refuseRequests();
            generations.endService(Cause.STOP);
            steps.noteServing(null, state().refused());
        } else if (releasePath()) {
            generations.endService(Cause.UNDEPLOY);
        }
        return true;
    }

    /** Only a job of the queue may call this. It starts and stops nothing. */
    void setStopped(boolean stopped) throws Refusal {
        if (state().stopping()) {
            throw new Refusal(Policy.STOPPING);
        }
        stopMark.set(stopped);
        update(now -> now.withStopped(stopped));
    }

    /** Starts no more generations, and completes once those that there are have drained and stopped. */
    CompletableFuture<Void> shutDown() {
        update(AppState::withStopping);
        generations.shutdown.complete(null);
        return queue.add(() -> {
                    watch.end(new Problem("Berth stopped before the watch of the release ended.", ""));
                    generations.refuseRequests();
                    generations.retireServing();
                    settled.complete(null);
                })
                .thenCompose(nothing -> generations.retired());
    }

    AppStatus status() {
        return AppStatus.of(name, state(), generations, steps.redeployer().order());
    }
}
