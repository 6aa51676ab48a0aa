package dev.berth.core.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Sha256;
import dev.berth.core.watch.FileNames;
import dev.berth.core.watch.Folders;
import dev.berth.core.watch.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** One app's snapshots under {@code work/}: those in use, and those of the releases that are kept. */
final class AppSnapshots {
    /** Copies a drop into blobs, and returns the digest of each file by its path. */
    interface DropReader {
        NavigableMap<String, String> files(Blobs blobs, List<String> notes) throws IOException, Refusal;
    }

    final KeptReleases kept;
    private final Path folder;
    private final Consumer<Runnable> scheduler;
    private final Blobs blobs;
    private final Set<Snapshot> open = ConcurrentHashMap.newKeySet();

    private final AtomicBoolean pruneIsDue = new AtomicBoolean();

    private boolean loaded;

    AppSnapshots(Path folder, int keep, Consumer<Runnable> scheduler) {
        this.folder = folder;
        this.kept = new KeptReleases(folder, keep, this);
        this.scheduler = scheduler;
        this.blobs = new Blobs(folder.resolve("blobs"));
    }

    Blobs blobs() {
        return blobs;
    }

    synchronized Snapshot take(DropReader source) throws IOException, Refusal {
        boolean taken = false;
        try {
            load();
            makeFolders();
            List<String> notes = new ArrayList<>();
            NavigableMap<String, String> files = source.files(blobs, notes);
            taken = true;
            return openHandle(idOf(files), files, notes);
        } finally {
            if (!taken) {
                prune();
            }
        }
    }

    synchronized Snapshot share(Snapshot snapshot) {
        return openHandle(snapshot.id(), snapshot.files(), snapshot.notes());
    }

    void release(Snapshot snapshot) {
        if (open.remove(snapshot) && open.stream().noneMatch(other -> other.id().equals(snapshot.id()))) {
            pruneLater();
        }
    }

    void pruneLater() {
        if (!pruneIsDue.getAndSet(true)) {
            scheduler.accept(this::prune);
        }
    }

    /** Deletes every record and blob except those of snapshots that are open, pinned or kept. */
    private synchronized void prune() {
        pruneIsDue.set(false);
        try {
            load();
            Set<String> ids = kept.snapshotIds();
            if (ids.isEmpty() && open.isEmpty()) {
                Folders.delete(folder);
                blobs.forget();
                return;
            }
            makeFolders();
            Set<String> digests = new HashSet<>();
            open.forEach(snapshot -> digests.addAll(snapshot.files().values()));
            for (Path file : Listing.children(folder.resolve("snapshots"))) {
                if (ids.contains(file.getFileName().toString())) {
                    RecordFile.read(file).ifPresent(files -> digests.addAll(files.values()));
                } else {
                    Folders.delete(file);
                }
            }
            blobs.keepOnly(digests);
        } catch (IOException e) {
            Log.warn("Old snapshots in " + folder + " could not be deleted: " + e);
        }
    }

    private void load() throws IOException {
        if (!loaded && Files.exists(folder)) {

            RecordFile.read(folder.resolve("derived")).ifPresent(blobs.derived()::putAll);
        }
        loaded = true;
    }

    private void makeFolders() throws IOException {
        if (!Files.exists(folder.resolve("snapshots"))) {
            Files.createDirectories(folder.resolve("blobs"));
            Files.createDirectories(folder.resolve("snapshots"));
        }
    }

    boolean isSaved(Snapshot snapshot) {
        return Files.exists(fileOf(snapshot.id()));
    }

    synchronized void save(Snapshot snapshot) throws IOException {
        load();
        RecordFile.write(fileOf(snapshot.id()), snapshot.files());
        if (!blobs.derived().isEmpty()) {
            RecordFile.write(folder.resolve("derived"), blobs.derived());
        }
    }

    /** Empty unless the snapshot was saved and is still whole. */
    synchronized Optional<Snapshot> reopen(String id) throws IOException {
        NavigableMap<String, String> files =
                new TreeMap<>(RecordFile.read(fileOf(id)).orElse(Map.of()));
        for (Map.Entry<String, String> file : files.entrySet()) {
            if (!FileNames.canEncode(file.getKey())
                    || !(AppLayout.isFolder(file.getKey()) || blobs.has(file.getValue()))) {
                return Optional.empty();
            }
        }
        return idOf(files).equals(id) ? Optional.of(openHandle(id, files, List.of())) : Optional.empty();
    }

    private Snapshot openHandle(String id, NavigableMap<String, String> files, List<String> notes) {
        Snapshot snapshot = new Snapshot(this, id, files, notes);
        open.add(snapshot);
        return snapshot;
    }

    private Path fileOf(String id) {
        return folder.resolve("snapshots").resolve(id);
    }

    static String idOf(NavigableMap<String, String> files) {
        String id = "";
        StringBuilder text = new StringBuilder();
        for (Map.Entry<String, String> file : files.entrySet()) {
            text.append(file.getKey()).append('\0').append(file.getValue()).append('\0');
            if (text.length() > Blobs.SMALL) {
                id = Sha256.of(text.append(id).toString().getBytes(UTF_8));
                text.setLength(0);
            }
        }
        return Sha256.of(text.append(id).toString().getBytes(UTF_8)).substring(0, 32);
    }
}
