package dev.berth.tool.dev;

import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.tool.dev.build.FileContent;
import dev.berth.tool.dev.build.ProjectBuild;
import dev.berth.tool.dev.project.BuildFailure;
import dev.berth.tool.dev.project.ErrorReport;
import dev.berth.tool.dev.project.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.jetty.util.NanoTime;

/**
 * Looks at the project for each request, and at intervals for the sake of open pages, and acts on what has changed. File
 * events would not do, since one may come later than the request that follows its save.
 */
final class DevLoop {
    private static final long SHORTEST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    /** A pause is so many times as long as a look, which keeps the idle loop at a few percent of a core. */
    private static final int PAUSE_PER_LOOK = 30;

    private static final int MOST_TRIES = 3;
    private static final int REHEARSALS = 20;

    private final Project.Finder finder;
    private final Path scratch;
    private final ServedApp app;
    private final Turns turns;
    private final AtomicBoolean renewalIsWanted = new AtomicBoolean();
    private Project project;
    private ProjectBuild build;
    private int builds;
    private int rehearsals;
    private boolean isDue = true;

    DevLoop(Project.Finder finder, Project project, Path scratch, ServedApp app, Turns turns)
            throws IOException, BuildFailure {
        this.finder = finder;
        this.project = project;
        this.scratch = scratch;
        this.app = app;
        this.turns = turns;
        this.build = newBuild(project);
    }

    /** Any thread may call this. */
    void renew() {
        renewalIsWanted.set(true);
        var unused = turns.request();
    }

    /** Ends at an interrupt. */
    void run() {
        try {
            for (long pause = 1; ; ) {
                CompletableFuture<Turns.State> turn = turns.begin(pause);
                boolean isIdle = turn.getNumberOfDependents() == 0;
                long began = System.nanoTime();
                boolean hasActed;
                try {
                    hasActed = takeTurn(began);
                } finally {
                    turn.complete(turns.state());
                }
                long lookMillis = hasActed ? 0 : NanoTime.millisSince(began);
                pause = Math.max(SHORTEST_PAUSE_MILLIS, Math.min(LONGEST_PAUSE_MILLIS, PAUSE_PER_LOOK * lookMillis));
                if (isIdle && !hasActed && rehearsals < REHEARSALS) {
                    rehearse();
                    pause = 1;
                }
            }
        } catch (InterruptedException stopping) {
            // Berth is stopping.
        }
    }

    /** Returns whether there was anything to act on. */
    private boolean takeTurn(long began) throws InterruptedException {
        ErrorReport error = null;
        try {
            if (renewalIsWanted.getAndSet(false)) {
                app.renewNext("you pressed Enter");
                isDue = true;
                if (turns.state().error != null) {
                    build.markAllStale();
                }
            }
            isDue |= app.hasLostPatches();
            isDue |= build.awaitChanges();
            if (!isDue) {
                return false;
            }
            isDue = false;
            Optional<ServedApp.Step> step = app.update(settledFiles());
            String time = " in " + NanoTime.millisSince(began) + " ms";
            if (step.isEmpty() && turns.state().error == null) {
                Log.info("nothing to do" + time + ": the app's files are the same");
                return true;
            }
            Log.info(step.map(taken -> taken.kind() + time + ": " + taken.detail())
                    .orElse("mended" + time));
        } catch (BuildFailure failure) {
            error = failure.report;
            Log.warn(error.title(), error.lines().toArray(String[]::new));
        } catch (Refusal refusal) {
            // The container has logged it.
            error = new SourceLookup(project.sourceRoots())
                    .report(refusal.problem().what(), refusal.problem().action(), app.traceOfRefusal());
        } catch (IOException | RuntimeException | Error fault) {
            error = ErrorReport.of("berth dev cannot go on: " + fault + ".", "It keeps trying.");
            isDue = true;
            if (error.equals(turns.state().error)) {
                return false;
            }
            Log.warn(error.title(), error.advice());
        }
        turns.publish(new Turns.State(error, project.sourceRoots()));
        return true;
    }

    /** Builds again where files have changed meanwhile, so that half of a checkout neither serves nor shows as an error. */
    private Map<String, FileContent> settledFiles() throws IOException, BuildFailure, InterruptedException {
        for (int tries = 1; ; tries++) {
            boolean isLast = tries == MOST_TRIES;
            try {
                if (build.layoutIsStale()) {
                    renewLayout();
                }
                Map<String, FileContent> files = build.files();
                if (isLast || !build.awaitChanges()) {
                    return files;
                }
            } catch (BuildFailure failure) {
                if (isLast || !build.awaitChanges()) {
                    throw failure;
                }
            }
        }
    }

    private void renewLayout() throws IOException, BuildFailure, InterruptedException {
        Project found;
        do {
            Log.info("asking Maven again, since a pom or a dependency has changed");
            found = finder.find();
        } while (build.buildFilesChange());
        try (ProjectBuild old = build) {
            build = newBuild(found);
        }
        project = found;
    }

    private ProjectBuild newBuild(Project layout) throws IOException, BuildFailure {
        layout.notes().forEach(note -> Log.warn(note));
        return new ProjectBuild(layout, scratch.resolve(String.valueOf(++builds)));
    }

    private void rehearse() {
        rehearsals++;
        try {
            build.rehearse();
        } catch (IOException e) {
            rehearsals = REHEARSALS; // The next edit will report it.
        }
    }
}
