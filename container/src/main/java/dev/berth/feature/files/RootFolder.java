package dev.berth.feature.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.berth.core.config.DurableFiles;
import dev.berth.core.snapshot.ShippedFiles;
import dev.berth.core.watch.FileStamp;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One root on disk: the shipped files of a version among the app's own. A record beside it says which are shipped, so
 * that the next Berth can take them out after a kill.
 */
final class RootFolder {
    final Path dir;
    private final Path shippedRecord;
    private ShippedIndex shipped = ShippedIndex.NONE;

    /** Only saves time, and may be large. */
    private SoftReference<FileTree> lastTree = new SoftReference<>(FileTree.EMPTY);

    private long startBegan;
    private long startEnded;

    RootFolder(Path dir) {
        this(dir, dir.resolveSibling(dir.getFileName() + ".shipped"));
    }

    RootFolder(Path dir, Path shippedRecord) {
        this.dir = dir;
        this.shippedRecord = shippedRecord;
    }

    /** The path of a record or folder that belongs to this root, such as {@code files.linked}. */
    Path beside(String ending) {
        return dir.resolveSibling(dir.getFileName() + "." + ending);
    }

    ShippedIndex shipped() {
        return shipped;
    }

    /** Notes when the start of the generation that now serves here began, by the file system's clock. */
    void noteStart(long began) {
        startBegan = began;
        startEnded = MILLISECONDS.toNanos(System.currentTimeMillis() + 1);
    }

    boolean isDuringStart(long fileTime) {
        return fileTime >= startBegan && fileTime <= startEnded;
    }

    FileTree tree() throws IOException {
        FileTree tree =
                Objects.requireNonNullElse(lastTree.get(), FileTree.EMPTY).refresh(dir);
        lastTree = new SoftReference<>(tree);
        return tree;
    }

    Stream<Path> ownFiles(FileTree tree) {
        return tree.files().filter(path -> !shipped.hasFile(path));
    }

    Stream<Path> ownFolders(FileTree tree) {
        return tree.folders().keySet().stream().filter(path -> !shipped.hasFolder(path));
    }

    /** One file or folder of the app's own, which a shipped file may have displaced. */
    Optional<Path> anyOwnFile() throws IOException {
        FileTree tree = tree();
        FileTree displaced = FileTree.EMPTY.refresh(beside("displaced"));
        return Stream.of(ownFiles(tree), ownFolders(tree), displaced.files())
                .map(Stream::findAny)
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** Records the shipped files of a folder that is about to be renamed to this root. */
    void record(ShippedFiles files) throws IOException {
        shipped = new ShippedIndex(files);
        shipped.write(shippedRecord);
    }

    /**
     * Replaces the shipped files by those of another version. Whatever the app has put in their way goes to the
     * listener, which must move it.
     */
    void install(ShippedFiles next, Path staged, ShippedFiles.ChangeListener inTheWay) throws IOException {
        // Until the last file has moved, the root holds some of each version, so both records must exist.
        new ShippedIndex(next).write(beside("incoming"));
        long installedAt = installedAt();
        next.install(staged, dir, shipped.files(), path -> {
            if (Files.exists(dir.resolve(path), NOFOLLOW_LINKS) && !shipped.isIntact(path, dir, installedAt)) {
                inTheWay.beforeChange(path);
            }
        });
        Files.move(beside("incoming"), shippedRecord, ATOMIC_MOVE);
        shipped = new ShippedIndex(next);
    }

    /**
     * A change that has kept a shipped file's mtime shows only in a ctime after {@link #installedAt}, and an install moves
     * that moment. So this gives such a file the mtime of its change.
     */
    void dateChanges() throws IOException {
        long installedAt = installedAt();
        for (Map.Entry<String, ShippedFiles.Shipped> each :
                shipped.files().byPath().entrySet()) {
            Path file = dir.resolve(each.getKey());
            try {
                FileStamp stamp = FileStamp.of(file, NOFOLLOW_LINKS);
                if (stamp.isFile()
                        && stamp.ctime() > installedAt
                        && stamp.mtime() == SECONDS.toNanos(each.getValue().seconds())) {
                    Files.setLastModifiedTime(file, FileTime.from(stamp.ctime(), NANOSECONDS));
                }
            } catch (FileSystemException goneOrLocked) {
                // Either shows without an mtime.
            }
        }
    }

    /** Sets aside what the next generation must not get: shipped files that the app changed, and code that it wrote. */
    void setAsideChangesAndCode(SetAsideFiles aside) throws IOException {
        setAsideChanges(aside, ShippedIndex.NONE);
        setAsideCode(aside);
    }

    /** The same for a generation that may yet start again. */
    void holdChangesAndSetAsideCode(SetAsideFiles aside) throws IOException {
        HeldChanges held = new HeldChanges(this);
        held.setAside(aside);
        takeChanges(held::take, ShippedIndex.NONE);
        setAsideCode(aside);
    }

    private void setAsideCode(SetAsideFiles aside) throws IOException {
        for (Path path : tree().code().filter(path -> !shipped.hasFile(path)).toList()) {
            aside.take(dir, path, "the app wrote it, and code is not carried on");
        }
    }

    /** Leaves only the app's own files. It goes by the records on disk, so it also clears up after a kill. */
    void removeShipped(SetAsideFiles aside) throws IOException {
        ShippedIndex incoming = ShippedIndex.read(beside("incoming")).orElse(ShippedIndex.NONE);
        shipped = ShippedIndex.read(shippedRecord).orElse(ShippedIndex.NONE);
        for (ShippedIndex next : List.of(incoming, ShippedIndex.NONE)) {
            setAsideChanges(aside, next);
            ShippedFiles.NONE.install(dir, dir, shipped.files(), path -> {});
            shipped = next;
        }
        if (Files.exists(shippedRecord) || Files.exists(beside("incoming"))) {
            DurableFiles.sync(dir);
            deleteRecords();
            DurableFiles.syncParent(shippedRecord);
        }
    }

    /** The record gets its name after the last shipped file has. */
    long installedAt() throws IOException {
        return Files.exists(shippedRecord) ? FileStamp.of(shippedRecord).ctime() : 0;
    }

    void deleteRecords() throws IOException {
        Files.deleteIfExists(shippedRecord);
        Files.deleteIfExists(beside("incoming"));
    }

    private void setAsideChanges(SetAsideFiles aside, ShippedIndex incoming) throws IOException {
        takeChanges(path -> aside.take(dir, Path.of(path), SetAsideFiles.CHANGED), incoming);
    }

    /**
     * Afterwards the index lists only files that are there and intact.
     *
     * @param incoming a version whose files may have replaced some of these, and which are then left alone
     */
    private void takeChanges(ShippedFiles.ChangeListener taker, ShippedIndex incoming) throws IOException {
        NavigableMap<String, ShippedFiles.Shipped> intact =
                new TreeMap<>(shipped.files().byPath());
        long installedAt = installedAt();
        for (String path : shipped.files().byPath().keySet()) {
            Path parent = Path.of(path).getParent();
            boolean exists = (parent == null || intact.containsKey(parent + "/"))
                    && Files.exists(dir.resolve(path), NOFOLLOW_LINKS);
            if (!exists || !shipped.isIntact(path, dir, installedAt)) {
                intact.remove(path);
                if (exists && !incoming.isIntact(path, dir, installedAt)) {
                    taker.beforeChange(path);
                }
            }
        }
        shipped = new ShippedIndex(new ShippedFiles(intact));
    }
}
