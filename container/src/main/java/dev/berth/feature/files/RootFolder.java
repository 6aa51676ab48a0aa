package dev.berth.feature.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.berth.core.snapshot.AppLayout;
import dev.berth.core.snapshot.ShippedFiles;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.watch.FileNames;
import dev.berth.core.watch.FileStamp;
import dev.berth.core.watch.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A root on disk, in {@code data/NAME/roots/ID/}, with the records from which the next Berth can clear it up after a
 * kill. It is not under {@code work/}, since for a while it holds the only link to a new upload.
 */
final class RootFolder {
    /** Marks a folder that holds nothing of the app's own: it is not filled yet, or cleared already. */
    static final String WORTHLESS = ".tmp";

    private static final List<String> BINARIES = List.of(".jar", ".class");

    private final Path folder;
    private final Path root;
    private final Path kept;
    private final ShippedIndex shipped;
    private final FileSync exchange;
    private final long begun = System.currentTimeMillis();
    private long servingSince = Long.MAX_VALUE;
    private boolean hasServed;

    private RootFolder(Path folder, Path kept, ShippedIndex shipped) {
        this.folder = folder;
        this.root = folder.resolve("root");
        this.kept = kept;
        this.shipped = shipped;
        this.exchange = new FileSync(root, kept);
    }

    static RootFolder create(Path folder, Path kept, Snapshot snapshot, ShippedFiles before) throws IOException {
        Path draft = worthless(folder);
        try {
            ShippedIndex shipped = new ShippedIndex(ShippedFiles.copy(snapshot, draft.resolve("root"), before));
            shipped.write(draft.resolve("shipped"));
            Files.move(draft, folder);
            return new RootFolder(folder, kept, shipped);
        } catch (IOException e) {
            Folders.discard(draft);
            throw e;
        }
    }

    /** Empty where the record of the shipped files is lost. */
    static Optional<RootFolder> reopen(Path folder, Path kept) throws IOException {
        Optional<RootFolder> site =
                ShippedIndex.read(folder.resolve("shipped")).map(shipped -> new RootFolder(folder, kept, shipped));
        if (site.isPresent()) {
            site.get().hasServed = Files.exists(folder.resolve("served"));
            site.get().exchange.readRecord();
        }
        return site;
    }

    Path root() {
        return root;
    }

    ShippedFiles shipped() {
        return shipped.files();
    }

    boolean hasServed() {
        return hasServed;
    }

    /** Lets the files that the serving generation is using win, but for those that it too generated while starting. */
    void yieldTo(RootFolder serving) {
        // File times come from a coarser clock, which runs up to 10 ms behind.
        long from = MILLISECONDS.toNanos(serving.begun - 10);
        long to = MILLISECONDS.toNanos(serving.servingSince);
        exchange.defend(file -> file.mtime() < from || file.mtime() > to);
    }

    void markServed() throws IOException {
        hasServed = true;
        servingSince = System.currentTimeMillis();
        Files.write(folder.resolve("served"), new byte[0]);
    }

    void exchange(SetAsideFiles aside) throws IOException {
        Map<Path, FileStamp> inKept = own(FileTree.of(kept));
        if (hasServed || !inKept.isEmpty()) {
            // A root that has vanished as a whole must not read as an app that deleted every file.
            FileStamp.of(root);
            exchange.run(own(FileTree.of(root)), inKept, hasServed, aside);
        }
    }

    /** Sets aside the app's files that stand where this version has one of its own. */
    void evictClashes(SetAsideFiles aside) throws IOException {
        for (Map.Entry<Path, FileStamp> each :
                new TreeMap<>(FileTree.of(kept)).descendingMap().entrySet()) {
            String path = each.getKey().toString();
            if (!each.getValue().isDirectory() && shipped.occupies(path)) {
                aside.take(kept, each.getKey(), "the app made it, and the new version has a file of that name");
            } else if (shipped.occupies(path) && !shipped.has(path, true)) {
                Files.delete(kept.resolve(each.getKey()));
            }
        }
    }

    void showPages(Snapshot snapshot, SetAsideFiles aside) throws IOException {
        shipped.files().update(snapshot, root, path -> saveChanges(path, aside));
        shipped.write(folder.resolve("shipped"));
    }

    /** Passes on or sets aside all that the app wrote, and returns the rest for deletion. */
    Path clear(SetAsideFiles aside) throws IOException {
        if (hasServed && Files.exists(root)) {
            exchange(aside);
        }
        for (Map.Entry<Path, FileStamp> each : new TreeMap<>(FileTree.of(root)).entrySet()) {
            Path path = each.getKey();
            FileStamp stamp = each.getValue();
            if (!stamp.isDirectory()
                    && !shipped.isIntact(path.toString(), root.resolve(path), stamp)
                    && !exchange.hasPassedOn(path, stamp)) {
                aside.take(root, path, whyNotCarried(path.toString()));
            }
        }
        // In one step, or a kill would leave a root whose missing files look deleted by the app.
        return Files.move(folder, worthless(folder));
    }

    private void saveChanges(String path, SetAsideFiles aside) throws IOException {
        Path file = root.resolve(path);
        if (Files.exists(file, NOFOLLOW_LINKS)) {
            FileStamp stamp = FileStamp.of(file, NOFOLLOW_LINKS);
            if (!(AppLayout.isFolder(path) ? stamp.isDirectory() : shipped.isIntact(path, file, stamp))) {
                aside.take(root, Path.of(path), "the app wrote it, and an edit of the drop replaces it");
            }
        }
    }

    private String whyNotCarried(String path) {
        if (shipped.occupies(path)) {
            return "the app changed this shipped file";
        }
        return hasServed && isCode(path)
                ? "the app wrote it, and code is not carried on"
                : "it was written by a generation that did not go on to serve";
    }

    private Map<Path, FileStamp> own(Map<Path, FileStamp> tree) {
        Map<Path, FileStamp> own = new HashMap<>();
        tree.forEach((path, stamp) -> {
            String name = path.toString();
            if (!shipped.occupies(name) && (stamp.isDirectory() || !isCode(name))) {
                own.put(path, stamp);
            }
        });
        return own;
    }

    /** Whether a file that the app wrote could run in, or configure, the next generation. */
    private static boolean isCode(String path) {
        return AppLayout.isJsp(path) || FileNames.endsIn(path, BINARIES) || path.equals(AppLayout.WEB_XML);
    }

    private static Path worthless(Path folder) {
        return folder.resolveSibling(folder.getFileName() + WORTHLESS);
    }
}
