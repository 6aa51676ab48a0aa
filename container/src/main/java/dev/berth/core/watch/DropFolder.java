package dev.berth.core.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.berth.core.config.DurableFiles;
import dev.berth.core.config.Home;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import java.io.IOException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Changes {@code deploy/} for the deploy and undeploy commands. Callers pause the watcher around a change. */
public final class DropFolder {
    private final Home home;

    public DropFolder(Home home) {
        this.home = home;
    }

    /** Refuses what cannot be an app's name, and so everything that could lead out of deploy/. */
    public static void checkName(String name) throws Refusal {
        Optional<Problem> problem = DeployEntry.nameProblem(name);
        if (problem.isPresent()) {
            throw new Refusal(problem.get());
        }
        boolean isReadAsSameName = DeployEntry.of(Path.of(name))
                .filter(entry -> entry.app().equals(name))
                .isPresent();
        if (!isReadAsSameName || name.getBytes(UTF_8).length > 200) {
            throw new Refusal(
                    "\"" + name + "\" cannot be an app's name, since deploy/ would read it as something else.",
                    "Choose a short name that is not hidden, and has no ending such as .war or .tmp.");
        }
    }

    /** Every app that has an entry of any kind. */
    public Set<String> apps() throws IOException {
        return DeployEntry.byApp(home.deploy()).keySet();
    }

    /** A path under work/ where nothing is yet, for a WAR or a directory. The caller installs it, or discards it. */
    public Path stage() {
        return home.work().resolve("run").resolve("upload-" + UUID.randomUUID());
    }

    /** Stages a copy of a WAR or a directory. Links within it stay links, and still lead where they did. */
    public Path stage(Path source) throws Refusal {
        Path staged = stage();
        try {
            Path real = source.toRealPath();
            if (staged.toFile().getCanonicalFile().toPath().startsWith(real)) {
                throw new Refusal(source + " contains Berth's home.", "Name the app's own folder or its WAR.");
            }
            Folders.copy(real, real, staged);
            return staged;
        } catch (IOException e) {
            discard(staged);
            throw new Refusal(source + " could not be copied: " + e + ".", "Check the file and the free disk space.");
        }
    }

    /** Deletes what was staged, if it is still there. */
    public void discard(Path staged) {
        Folders.discard(staged);
    }

    /** Refuses where {@link #install} and {@link #remove} could not work. */
    public void checkWritable() throws Refusal {
        if (!Files.isDirectory(home.deploy())) {
            throw new Refusal(home.deploy() + " is missing.", "Put it back.");
        }
        if (!Files.isWritable(home.deploy())) {
            throw new Refusal(
                    home.deploy() + " is read-only.", "Change the drop at its source, or let Berth write there.");
        }
    }

    /** Makes what was staged the app's only drop, and returns where earlier drops were set aside. */
    public List<Path> install(String app, Path staged) throws Refusal {
        checkName(app);
        Path hidden = home.deploy().resolve(".berth-" + app);
        Path target = home.deploy().resolve(Files.isDirectory(staged) ? app : app + ".war");
        try {
            Folders.delete(hidden);
            move(staged, hidden);
            List<Path> aside = new ArrayList<>();
            if (Files.isRegularFile(hidden) && Files.isRegularFile(target, NOFOLLOW_LINKS)) {
                // Only the last is kept, or data/ would grow with every deployment.
                Path copy = Files.copy(target, dropsOf(app).resolve("previous.tmp"), REPLACE_EXISTING);
                DurableFiles.replace(copy, copy.resolveSibling("previous.war"));
            } else if (Files.exists(target, NOFOLLOW_LINKS)) {
                aside.add(setAside(app, target));
            }
            Files.move(hidden, target, ATOMIC_MOVE);
            aside.addAll(setAsideAllBut(app, target));
            return aside;
        } catch (IOException e) {
            Folders.discard(hidden);
            throw failure(e);
        }
    }

    /** Sets every drop of the app aside, and returns where. */
    public List<Path> remove(String app) throws Refusal {
        try {
            return setAsideAllBut(app, home.deploy());
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private List<Path> setAsideAllBut(String app, Path kept) throws IOException {
        List<DeployEntry> drops =
                AppWatch.byPrecedence(DeployEntry.byApp(home.deploy()).getOrDefault(app, List.of()));
        List<Path> aside = new ArrayList<>();
        // The one that serves goes last, so that no older one takes its place if this is cut short.
        for (int i = drops.size() - 1; i >= 0; i--) {
            if (!drops.get(i).path().equals(kept)) {
                aside.add(setAside(app, drops.get(i).path()));
            }
        }
        return aside;
    }

    private Path setAside(String app, Path drop) throws IOException {
        Path folder = Files.createTempDirectory(dropsOf(app), LocalDate.now(ZoneOffset.UTC) + "-");
        Path target = folder.resolve(drop.getFileName());
        DurableFiles.syncParent(folder);
        move(drop, target);
        return target;
    }

    private Path dropsOf(String app) throws IOException {
        return DurableFiles.createDirectories(home.data().resolve(app).resolve("drops"));
    }

    /** Moves a link as a link, and a folder to another file system too. */
    private static void move(Path from, Path to) throws IOException {
        try {
            Files.move(from, to, ATOMIC_MOVE);
            DurableFiles.syncParent(to);
        } catch (AtomicMoveNotSupportedException otherFileSystem) {
            Folders.copy(from, from, to);
            Folders.sync(to);
            DurableFiles.syncParent(to);
            Folders.delete(from);
        }
    }

    private Refusal failure(IOException e) {
        return new Refusal(
                home.deploy() + " could not be changed: " + e + ".", "Check its permissions and the free disk space.");
    }
}
