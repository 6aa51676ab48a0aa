package dev.berth.core.watch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.berth.core.config.Problem;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The files of a drop or a folder at one moment. The watcher compares two of these, and the store copies one. */
public final class Listing {
    private final Map<String, FileStamp> entries = new HashMap<>();
    private final List<String> notes = new ArrayList<>();
    private final Set<String> transfers = new HashSet<>();
    private @Nullable Problem problem;
    private @Nullable Path linkTarget;
    private long lastChange;
    private long renamedAt = -1;
    private volatile boolean outdated;

    Listing() {}

    /** A WAR or a directory. An error ends the walk, and becomes the listing's problem. */
    public static Listing of(Path drop, boolean followLinks) {
        return of(drop, followLinks, (folder, stamp) -> {});
    }

    /** Reports each folder before reading it, so that the caller can watch it without missing a change. */
    static Listing of(Path drop, boolean followLinks, BiConsumer<Path, FileStamp> entering) {
        Listing listing = new Listing();
        try {
            Path real = drop.toRealPath();
            listing.linkTarget = Files.isSymbolicLink(drop) ? real : null;
            listing.new Walk(real, followLinks, entering).visit(real, "");
        } catch (IOException e) {
            listing.problem = isLoop(drop) ? loop(drop.toString()) : unreadable(e);
        }
        return listing;
    }

    /** The files directly in a folder whose names have this ending; none where there is no folder. */
    public static Listing ofFolder(Path folder, String ending) {
        Listing listing = new Listing();
        try {
            for (Path path : children(folder)) {
                String name = path.getFileName().toString();
                listing.noteTransfer(path, name);
                if (FileNames.endsIn(name, List.of(ending)) && !FileNames.isIgnored(name)) {
                    listing.addIfFile(path, name);
                }
            }
        } catch (NoSuchFileException absent) {
            return listing;
        } catch (IOException e) {
            listing.problem = unreadable(e);
        }
        return listing;
    }

    /** The jars in lib/, and its loose files at any depth. Those leave out a jar in a subfolder, or one such as x.jar.off. */
    public static Listing ofLib(Path lib) {
        Listing listing = ofFolder(lib, ".jar");
        try {
            if (listing.problem == null && Files.exists(lib)) {
                listing.addLooseFiles(lib, "");
            }
        } catch (IOException e) {
            listing.problem = unreadable(e);
        }
        return listing;
    }

    public static List<Path> children(Path folder) throws IOException {
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
            List<Path> children = new ArrayList<>();
            stream.forEach(children::add);
            return children;
        } catch (DirectoryIteratorException e) {
            throw new IOException(e);
        }
    }

    /** The names in a folder, without those that the JVM's locale cannot encode. */
    public static List<String> names(Path folder) throws IOException {
        return children(folder).stream()
                .map(path -> path.getFileName().toString())
                .filter(FileNames::canEncode)
                .toList();
    }

    /** By path within the drop. The drop itself is the empty path, and the path of a folder in it ends in a slash. */
    public Map<String, FileStamp> entries() {
        return entries;
    }

    /** What was left out, and why. */
    public List<String> notes() {
        return notes;
    }

    public Optional<Problem> problem() {
        return Optional.ofNullable(problem);
    }

    /** The name, size and mtime of each upload in progress. These files are not part of the drop. */
    Set<String> transfers() {
        return transfers;
    }

    boolean sameAs(Listing other) {
        return entries.equals(other.entries) && Objects.equals(problem, other.problem);
    }

    /** Whether this looks like a half-done copy: files are missing, and either none is new or all are rewritten. */
    boolean isPartOf(Listing earlier) {
        return !entries.keySet().containsAll(earlier.entries.keySet())
                && (earlier.entries.keySet().containsAll(entries.keySet())
                        || entries.entrySet().stream()
                                .noneMatch(each -> each.getValue().isFile()
                                        && each.getValue().equals(earlier.entries.get(each.getKey()))));
    }

    /** Whether nothing has happened in the folder since it was renamed. */
    boolean isRenamed() {
        return renamedAt >= lastChange;
    }

    boolean isLinkMovedSince(Listing earlier) {
        return linkTarget != null && !linkTarget.equals(earlier.linkTarget);
    }

    long ageMillis() {
        return Math.max(0, System.currentTimeMillis() - lastChange / 1_000_000);
    }

    /** Records that the files have changed since, even if they change back before the watcher polls again. */
    void markOutdated() {
        outdated = true;
    }

    boolean isOutdated() {
        return outdated;
    }

    static boolean isLoop(Path path) {
        return Files.isSymbolicLink(path) && !Files.exists(path) && !Files.notExists(path);
    }

    void refuse(Problem reason) {
        problem = reason;
    }

    void add(String path, FileStamp stamp) {
        lastChange = Math.max(lastChange, stamp.ctime());
        // Adding a file sets a folder's mtime and ctime, whereas renaming the folder sets only its ctime.
        if (path.isEmpty() && stamp.ctime() > stamp.mtime()) {
            renamedAt = stamp.ctime();
        }
        // A folder's own times move with every ignored file that comes and goes in it.
        entries.put(path, stamp.isDirectory() ? stamp.identity() : stamp);
    }

    private void addLooseFiles(Path folder, String prefix) throws IOException {
        for (Path path : children(folder)) {
            String name = path.getFileName().toString();
            if (FileNames.isIgnored(name)
                    || !FileNames.canEncode(name)
                    || name.matches("(?i).*\\.jar([^a-z].*)?")
                    || !Files.isReadable(path)) {
                continue;
            }
            if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
                addLooseFiles(path, prefix + name + "/");
            } else {
                addIfFile(path, prefix + name);
            }
        }
    }

    /** A file that cannot be looked at, or a link to what is not mounted, has not been removed. */
    private void addIfFile(Path file, String name) {
        try {
            FileStamp stamp = FileStamp.of(file);
            if (stamp.isFile()) {
                add(name, stamp);
            }
        } catch (IOException e) {
            if (!Files.notExists(file, NOFOLLOW_LINKS)) {
                problem = unreadable(e);
            }
        }
    }

    private void noteTransfer(Path file, String name) {
        if (FileNames.isTransfer(name)) {
            long written = file.toFile().lastModified();
            lastChange = Math.max(lastChange, written * 1_000_000);
            transfers.add(name + " " + file.toFile().length() + " " + written);
        }
    }

    private static Problem loop(String path) {
        return new Problem("The link at " + path + " makes a loop, or cannot be followed.", "Mend or remove it.");
    }

    private static Problem unreadable(IOException e) {
        return new Problem("A file cannot be read: " + e + ".", "Check the file and its permissions.");
    }

    private final class Walk {
        private final Path top;
        private final boolean followLinks;
        private final BiConsumer<Path, FileStamp> entering;
        private final Set<FileStamp> ancestors = new HashSet<>();

        Walk(Path top, boolean followLinks, BiConsumer<Path, FileStamp> entering) {
            this.top = top;
            this.followLinks = followLinks;
            this.entering = entering;
        }

        void visit(Path file, String path) throws IOException {
            FileStamp stamp = FileStamp.of(file, NOFOLLOW_LINKS);
            if (!FileNames.canEncode(path)) {
                problem = FileNames.cannotEncode(path);
            } else if (stamp.isLink()) {
                follow(file, path);
            } else if (stamp.isDirectory()) {
                enter(file, path.isEmpty() ? "" : path + "/", stamp);
            } else if (stamp.isFile()) {
                add(path, stamp);
            } else {
                notes.add(path + " is left out, since it is neither a file nor a folder.");
            }
        }

        private void enter(Path folder, String path, FileStamp stamp) throws IOException {
            if (!ancestors.add(stamp.identity())) {
                problem = loop(path);
                return;
            }
            add(path, stamp);
            entering.accept(folder, stamp);
            for (Path child : children(folder)) {
                String name = child.getFileName().toString();
                noteTransfer(child, name);
                try {
                    if (problem == null && !FileNames.isIgnoredInside(path, name)) {
                        visit(child, path + name);
                    }
                } catch (NoSuchFileException vanished) {
                    lastChange = System.currentTimeMillis() * 1_000_000;
                }
            }
            ancestors.remove(stamp.identity());
        }

        private void follow(Path link, String path) throws IOException {
            boolean needed = (path + "/").startsWith("WEB-INF/");
            if (Files.exists(link)) {
                Path target = link.toRealPath();
                boolean inside = target.startsWith(top) && !FileNames.isPrivate(top.relativize(target) + "/");
                if (needed || inside || followLinks) {
                    visit(target, path);
                } else {
                    notes.add(path + " is left out, since it is a link that leads out of the app's public files."
                            + " To copy and serve it, set follow-links=true for this app.");
                }
            } else if (isLoop(link)) {
                problem = loop(path);
            } else if (needed) {
                problem = new Problem("The link " + path + " leads nowhere.", "Mend or remove it.");
            } else {
                notes.add(path + " is left out, since it is a link that leads nowhere.");
            }
        }
    }
}
