package dev.berth.core.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.SettingsFile;
import dev.berth.core.config.Sha256;
import dev.berth.core.watch.FileNames;
import dev.berth.core.watch.Folders;
import dev.berth.core.watch.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One app's snapshots under {@code work/}: those in use, and the history of those that have served. */
final class AppSnapshots {
    /** Copies a drop into blobs, and returns the digest of each file by its path. */
    interface DropReader {
        NavigableMap<String, String> files(Blobs blobs, List<String> notes) throws IOException, Refusal;
    }

    private final Path folder;
    private final int keep;
    private final Consumer<Runnable> scheduler;
    private final Blobs blobs;
    private final Set<Snapshot> open = ConcurrentHashMap.newKeySet();
    private final List<String> history = new ArrayList<>();
    private final Map<String, String> pin = new LinkedHashMap<>();
    private final AtomicBoolean pruneIsDue = new AtomicBoolean();
    private @Nullable Map<String, String> keptSettings;
    private boolean loaded;

    AppSnapshots(Path folder, int keep, Consumer<Runnable> scheduler) {
        this.folder = folder;
        this.keep = keep;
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

    synchronized void served(Snapshot snapshot) throws IOException {
        load();
        if (history.indexOf(snapshot.id()) != 0 || !Files.exists(fileOf(snapshot.id()))) {
            history.remove(snapshot.id());
            history.add(0, snapshot.id());
            history.subList(Math.min(keep, history.size()), history.size()).clear();
            pruneLater();
            save(snapshot);
            Map<String, Integer> ranks = new LinkedHashMap<>();
            history.forEach(id -> ranks.put(id, ranks.size() + 1));
            RecordFile.write(folder.resolve("history"), ranks);
            if (!blobs.derived().isEmpty()) {
                RecordFile.write(folder.resolve("derived"), blobs.derived());
            }
        }
    }

    boolean hasHistory() {
        return Files.exists(folder.resolve("history"));
    }

    Path settingsFile() {
        return folder.resolve("settings.properties");
    }

    synchronized void keepSettings(Map<String, String> asWritten) throws IOException {
        if (!asWritten.equals(keptSettings) || !Files.exists(settingsFile())) {
            SettingsFile.write(settingsFile(), asWritten);
            keptSettings = asWritten;
        }
    }

    /** The newest snapshot that has served and is still whole, other than the given one. */
    synchronized Optional<Snapshot> newestExcept(String otherId) throws IOException {
        load();
        for (String id : history) {
            Optional<Snapshot> snapshot = id.equals(otherId) ? Optional.empty() : reopen(id);
            if (snapshot.isPresent()) {
                return snapshot;
            }
        }
        return Optional.empty();
    }

    synchronized void pin(String dropId, Snapshot snapshot) throws IOException {
        load();
        save(snapshot);
        RecordFile.write(folder.resolve("pin"), Map.of(dropId, snapshot.id()));
        pin.clear();
        pin.put(dropId, snapshot.id());
    }

    synchronized Optional<Snapshot> pinned(String dropId) throws IOException {
        load();
        String id = pin.get(dropId);
        return id == null ? Optional.empty() : reopen(id);
    }

    synchronized void unpin() throws IOException {
        pin.clear();
        Files.deleteIfExists(folder.resolve("pin"));
    }

    synchronized void forget() throws IOException {
        unpin();
        history.clear();
        Files.deleteIfExists(folder.resolve("history"));
        Files.deleteIfExists(settingsFile());
        pruneLater();
    }

    /** Deletes every record and blob except those of snapshots that are open, pinned or in the history. */
    private synchronized void prune() {
        pruneIsDue.set(false);
        try {
            load();
            Set<String> ids = new HashSet<>(history);
            ids.addAll(pin.values());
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
            RecordFile.read(folder.resolve("history")).ifPresent(rows -> history.addAll(rows.keySet()));
            RecordFile.read(folder.resolve("pin")).ifPresent(pin::putAll);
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

    private void save(Snapshot snapshot) throws IOException {
        RecordFile.write(fileOf(snapshot.id()), snapshot.files());
    }

    private Optional<Snapshot> reopen(String id) throws IOException {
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
