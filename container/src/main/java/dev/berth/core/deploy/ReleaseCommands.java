package dev.berth.core.deploy;

import dev.berth.core.config.Refusal;
import dev.berth.core.history.AppHistory;
import dev.berth.core.history.Cause;
import dev.berth.core.history.HistoryEntry;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The commands that read an app's history, or choose from it what serves. */
record ReleaseCommands(Apps apps, DropCommands drops) {
    AppHistory history(String name) throws Refusal {
        App app = apps.known(name);
        List<HistoryEntry> entries = app.generations.journal.entries();
        if (entries.isEmpty() && !app.state().deployed()) {
            throw new UnknownApp(name);
        }
        Optional<String> earlier = app.state().deployed() ? app.versions.kept.rollbackTarget() : Optional.empty();
        Integer rollbackTo = earlier.flatMap(target -> entries.stream()
                        .filter(entry -> entry.kept() && target.equals(entry.snapshot()))
                        .findFirst())
                .map(HistoryEntry::release)
                .orElse(null);
        return new AppHistory(name, earlier.isPresent(), rollbackTo, entries);
    }

    /**
     * The release is chosen before the command waits its turn, so that a start which is under way cannot change the
     * choice. Returns its entries as they were then, newest first.
     */
    List<HistoryEntry> rollback(String name, @Nullable Integer to) throws Refusal {
        List<HistoryEntry> entries = history(name).entries();
        App app = apps.known(name);
        String release = to == null ? app.versions.kept.rollbackTarget().orElse(null) : releaseOf(name, to, entries);
        CommandQueue.Job job = () -> app.run(new Task(Command.ROLLBACK, Cause.ROLLBACK, null, release));
        if (!app.state().deployed()) {
            if (to == null || release == null) {
                throw new Refusal(
                        name + " is not deployed.", "To bring it back, name a release from berth history with --to.");
            }
            drops.restore(app, release);
        } else if (release == null) {
            app.queue.call(job);
        } else {
            app.callSuperseding(job);
        }
        return entries.stream()
                .filter(entry -> entry.kept() && Objects.equals(release, entry.snapshot()))
                .toList();
    }

    /** Returns once the app has drained and stopped. */
    AppStatus stop(String name) throws Refusal {
        App app = apps.deployed(name);
        app.callSuperseding(() -> app.run(new Task(Command.STOP, Cause.STOP)));
        app.generations.retired().join();
        return app.status();
    }

    /** It has worked if anything serves. Where that is in place of a refused drop, the status says so. */
    AppStatus start(String name) throws Refusal {
        App app = apps.deployed(name);
        app.queue.call(() -> {
            app.setStopped(false);
            try {
                app.run(new Task(Command.START, Cause.START));
            } catch (Refusal refusal) {
                if (!app.serves()) {
                    throw refusal;
                }
            }
        });
        return app.status();
    }

    /** The number may be that of the release, or of any generation in which it served. */
    private static String releaseOf(String app, Integer number, List<HistoryEntry> entries) throws Refusal {
        String advice = "berth history " + app + " lists the releases that are kept.";
        HistoryEntry entry = entries.stream()
                .filter(each -> number.equals(each.generation()) || number.equals(each.release()))
                .findFirst()
                .orElseThrow(() -> new Refusal("The history of " + app + " has no number " + number + ".", advice));
        if (entry.release() == null) {
            throw new Refusal(app + "#" + number + " never served.", advice);
        }
        if (!entry.kept()) {
            throw new Refusal("Release " + entry.release() + " of " + app + " is no longer kept.", advice);
        }
        return Objects.requireNonNull(entry.snapshot());
    }
}
