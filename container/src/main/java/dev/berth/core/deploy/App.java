package dev.berth.core.deploy;

import dev.berth.core.config.AppName;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.watch.Drop;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A name and its context path. It outlives its generations, and queues what happens to its drop. */
final class App {
    /** How long a shutdown waits for a start that is under way. */
    private static final int START_GRACE_SECONDS = 5;

    final String name;
    final Serial serial;
    final Generations generations;
    final Deployer deployer;

    /** Completes once the app's first drop has served, been refused or vanished. */
    final CompletableFuture<Boolean> settled = new CompletableFuture<>();

    private final Parts parts;
    private volatile @Nullable Drop latest;
    private boolean hasDrop;
    private boolean listed;

    App(String name, Parts parts, Executor turns) {
        this.name = name;
        this.parts = parts;
        this.serial = new Serial(turns);
        this.generations = new Generations(name, parts);
        this.deployer = new Deployer(name, parts, generations);
    }

    /** From now on this app's path is its own: requests wait for a generation, and never fall through to ROOT. */
    synchronized void appear() {
        hasDrop = true;
        if (!listed) {
            listed = true;
            generations.route.hold(parts.settings().get(DeploySettings.HOLD_TIME));
            parts.web().router().add(generations.route);
        }
    }

    void dropped(Drop drop) {
        appear();
        latest = drop;
        serial.later(() -> {
            if (drop.equals(latest)) {
                settle(() -> deployer.follow(drop));
            }
        });
    }

    void stalled(Problem problem) {
        appear();
        latest = null;
        serial.later(() -> settle(() -> deployer.stalled(problem)));
    }

    /** For an app found at start: an upload that goes on and on must not keep it from serving. */
    void serveLastGoodIfStillArriving() {
        serial.later(() -> {
            if (latest == null && listed() && !settled.isDone()) {
                deployer.serveLastGood();
                settled.complete(true);
            }
        });
    }

    /** The shared loader or the app's settings may have changed. */
    void reconsider() {
        serial.later(() -> deployer.reconsider(latest));
    }

    void removed() {
        vanish();
        serial.later(this::undeploy);
    }

    synchronized void vanish() {
        hasDrop = false;
        latest = null;
    }

    void undeploy() {
        if (withdraw()) {
            parts.outcomes().undeployed(name, generations.serving());
            generations.retireServing();
            settled.complete(true);
        }
    }

    /** Gives up the path and the history, unless a drop has come back meanwhile. */
    boolean withdraw() {
        synchronized (this) {
            if (hasDrop || !listed) {
                return false;
            }
            listed = false;
            parts.web().router().remove(generations.route);
        }
        deployer.forget();
        return true;
    }

    /** A command has put this drop in place, and it serves already. */
    void installed(@Nullable Drop drop) {
        appear();
        latest = drop;
        deployer.adopt(drop);
        settled.complete(true);
    }

    @Nullable
    Drop drop() {
        return latest;
    }

    synchronized boolean listed() {
        return listed;
    }

    /** Drains and stops the app for good, and keeps what it needs to serve again after a restart. */
    CompletableFuture<Void> shutDown() {
        CompletableFuture.delayedExecutor(START_GRACE_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(() -> generations.open().forEach(Generation::abandonStart));
        return serial.close(() -> {
                    generations.route.refuse();
                    generations.retireServing();
                    settled.complete(true);
                })
                .thenCompose(nothing -> generations.retired());
    }

    private void settle(Serial.Job job) throws Refusal {
        try {
            job.run();
        } finally {
            if (generations.serving() != null || deployer.problem() != null) {
                settled.complete(true);
            }
        }
    }

    AppStatus status() {
        Generation serving = generations.serving();
        List<Generation> open = generations.open();
        Problem problem = deployer.problem();
        int starting = open.stream()
                .filter(Generation::isStarting)
                .mapToInt(each -> each.number)
                .max()
                .orElse(0);
        return new AppStatus(
                name,
                AppName.path(name),
                serving != null ? "serving" : problem == null || starting > 0 ? "starting" : "failed",
                serving == null ? 0 : serving.number,
                serving == null ? null : serving.since(),
                starting,
                open.stream().mapToInt(Generation::inFlight).sum(),
                open.stream().mapToInt(Generation::sessionCount).sum(),
                serving == null ? "" : serving.version().snapshot().id(),
                serving == null ? List.of() : List.copyOf(serving.patched),
                deployer.rolledBack(),
                problem);
    }
}
