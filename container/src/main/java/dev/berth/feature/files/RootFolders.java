package dev.berth.feature.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.berth.core.config.DurableFiles;
import dev.berth.core.watch.Folders;
import dev.berth.core.watch.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;

/**
 * The roots in one app's folder under {@code data/}. One is the main root, where the app's files live. There are others
 * only while generations overlap. When one of those is no longer needed, a symbolic link to the main root takes its
 * name, so that every path which the app has stored stays good.
 */
final class RootFolders {
    private static final String FIRST = "files";
    private static final Pattern NAME = Pattern.compile(FIRST + "(-\\d+)?");
    private static final String TEMPORARY = ".tmp";

    private final Path folder;
    private RootFolder main;

    RootFolders(Path folder) {
        this.folder = folder;
        this.main = new RootFolder(folder.resolve(FIRST));
    }

    RootFolder main() {
        return main;
    }

    void setMain(RootFolder root) {
        main = root;
    }

    /** A root whose name no folder has. */
    RootFolder unused() {
        Path dir = folder.resolve(FIRST);
        for (int number = 2; isRoot(dir); number++) {
            dir = folder.resolve(FIRST + "-" + number);
        }
        return new RootFolder(dir);
    }

    /** A new path for files that can be deleted at any time. */
    Path temporary() {
        return folder.resolve(Long.toHexString(ThreadLocalRandom.current().nextLong()) + TEMPORARY);
    }

    /** Clears up what the last Berth left, and leaves the main root with the app's own files and nothing else. */
    void recover(SetAsideFiles aside) throws IOException {
        List<RootFolder> roots = new ArrayList<>();
        for (Path each : Listing.children(DurableFiles.createDirectories(folder))) {
            if (each.toString().endsWith(TEMPORARY)) {
                Folders.discard(each);
            } else if (isRoot(each)) {
                roots.add(new RootFolder(each));
            }
        }
        // A root that has passed its files on is the older one.
        roots.sort(Comparator.comparing((RootFolder root) -> Files.exists(root.beside("linked")))
                .thenComparing(root -> root.dir));
        main = roots.isEmpty() ? main : roots.remove(0);
        if (!Files.exists(main.dir)) {
            Files.deleteIfExists(main.dir);
            Files.createDirectory(main.dir);
        }
        reset(main, aside);
        new HeldChanges(main).setAside(aside);
        Format1Roots.migrate(folder, main.dir, aside);
        for (RootFolder other : roots) {
            reset(other, aside);
            Folders.discard(mergeIntoMain(other, aside));
        }
        Files.deleteIfExists(main.beside("linked"));
        restoreLinks();
    }

    /** A kill may have come after a root was taken away and before its link was made. Its records show its name. */
    private void restoreLinks() throws IOException {
        for (String name : Listing.names(folder)) {
            Matcher stem = NAME.matcher(name);
            if (stem.lookingAt() && name.matches(NAME + "(\\.shipped|\\.linked)?")) {
                for (Path each : List.of(folder.resolve(FIRST), folder.resolve(stem.group()))) {
                    if (!Files.exists(each, NOFOLLOW_LINKS)) {
                        linkToMain(new RootFolder(each));
                    }
                }
            }
        }
    }

    /** Takes the version out of a root, and puts back the app's files that it displaced. */
    void reset(RootFolder root, SetAsideFiles aside) throws IOException {
        root.removeShipped(aside);
        root.setAsideChangesAndCode(aside);
        RootFolder displaced = new RootFolder(root.beside("displaced"));
        if (Files.exists(displaced.dir)) {
            new FileTransfer(displaced, root.dir, ShippedIndex.NONE, displaced.beside("linked"), aside).finish();
            Folders.delete(displaced.dir);
        }
    }

    /** Passes a stopped root's own files on, and returns the rest for deletion. */
    Path mergeIntoMain(RootFolder root, SetAsideFiles aside) throws IOException {
        new FileTransfer(root, main.dir, main.shipped(), root.beside("linked"), aside).finish();
        return replaceByLink(root);
    }

    /** The same, but where the rest holds nothing of the app's own, it becomes the spare copy. */
    Optional<Path> retire(RootFolder root, SetAsideFiles aside, SpareCopy spare) throws IOException {
        boolean hasOwnFiles = root.anyOwnFile().isPresent();
        long installedAt = root.installedAt();
        Path rest = mergeIntoMain(root, aside);
        if (hasOwnFiles) {
            return Optional.of(rest);
        }
        spare.keep(new SpareCopy.Copy(rest, root.shipped().files(), installedAt));
        return Optional.empty();
    }

    /** Returns the root's content for deletion. */
    Path replaceByLink(RootFolder root) throws IOException {
        Path rest = Files.move(root.dir, temporary());
        linkToMain(root);
        return rest;
    }

    private void linkToMain(RootFolder root) throws IOException {
        Files.createSymbolicLink(root.dir, main.dir.getFileName());
        root.deleteRecords();
        Files.deleteIfExists(root.beside("linked"));
    }

    /** Whether the records in an app's folder say that a generation has a root there, as they still do after a kill. */
    static boolean anyInUse(Path folder) throws IOException {
        return Files.isDirectory(folder)
                && Listing.names(folder).stream().anyMatch(name -> name.matches(NAME + "\\.(shipped|incoming)"));
    }

    /** The links that Berth makes point to a sibling. Any other was made by a user, and counts as a folder. */
    static boolean isRoot(Path path) {
        if (!NAME.matcher(path.getFileName().toString()).matches() || !Files.isDirectory(path)) {
            return false;
        }
        return !Files.isSymbolicLink(path)
                || !NAME.matcher(Uncheck.get(() -> Files.readSymbolicLink(path)).toString())
                        .matches();
    }
}
