package dev.berth.feature.sessions;

import dev.berth.core.config.DurableFiles;
import dev.berth.core.config.Log;
import dev.berth.core.config.Words;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** An app's serialised sessions, which no generation has in its cache. While none serves, they are in a file. */
final class DetachedSessions {
    private static final long MOST_BYTES_ON_HEAP = Runtime.getRuntime().maxMemory() / 32;

    private final Map<String, Entry> sessions = new ConcurrentHashMap<>();
    private final AtomicLong bytesOnHeap = new AtomicLong();
    private final String app;
    private final Path file;
    private WeakReference<@Nullable SpillFile> spillFile = new WeakReference<>(null);
    private boolean inMemory;

    /** @param spilled where the attributes are, if not in the session */
    private record Entry(SerializedSession session, SpillFile.@Nullable Place spilled)
            implements IOSupplier<SerializedSession> {
        @Override
        public SerializedSession get() throws IOException {
            return spilled == null ? session : session.with(spilled.read());
        }
    }

    DetachedSessions(String app, Path file) {
        this.app = app;
        this.file = file;
    }

    void put(SerializedSession session) {
        byte[] attributes = session.attributes();
        SpillFile.Place place = bytesOnHeap.get() + attributes.length > MOST_BYTES_ON_HEAP ? spill(attributes) : null;
        Entry entry = new Entry(place == null ? session : session.with(new byte[0]), place);
        bytesOnHeap.addAndGet(entry.session().attributes().length);
        sessions.put(session.id(), entry);
    }

    @Nullable
    SerializedSession take(String id) {
        Entry entry = sessions.get(id);
        if (entry == null) {
            return null;
        }
        try {
            SerializedSession session = entry.get();
            sessions.remove(id);
            bytesOnHeap.addAndGet(-entry.session().attributes().length);
            return session;
        } catch (IOException e) {
            Log.warn(app + " cannot read an HTTP session back from the disk: " + e);
            throw new SessionUnavailable("Your session cannot be read.");
        }
    }

    int size() {
        return sessions.size();
    }

    List<String> expiredAt(long time) {
        return sessions.values().stream()
                .map(Entry::session)
                .filter(session -> session.isExpiredAt(time))
                .map(SerializedSession::id)
                .toList();
    }

    /** Loads the file and deletes it. Otherwise a crash would bring back sessions whose users have logged out since. */
    synchronized void restore() {
        try {
            if (!inMemory && Files.exists(file)) {
                SessionsFile.read(file, this::put);
            }
            deleteFile();
        } catch (IOException e) {
            setAside(e);
        }
        inMemory = true;
    }

    /** Writes the file. With {@code last}, no generation is left to ask for a session, and the memory is freed. */
    synchronized void save(boolean last) {
        try {
            if (sessions.isEmpty()) {
                deleteFile();
            } else {
                write();
            }
            if (last) {
                sessions.clear();
                bytesOnHeap.set(0);
                inMemory = false;
            }
        } catch (IOException e) {
            Log.warn(
                    app + " cannot save " + Words.count(size(), "HTTP session") + " in " + file + ": " + e + ".",
                    "They last until Berth stops. Check the disk and the folder's permissions.");
        }
    }

    private void deleteFile() throws IOException {
        if (Files.deleteIfExists(file)) {
            DurableFiles.syncParent(file);
        }
    }

    private void write() throws IOException {
        List<Entry> all = List.copyOf(sessions.values());
        List<SharedObjects> shared = all.stream()
                .flatMap(entry -> Stream.ofNullable(entry.session().shared()))
                .distinct()
                .toList();
        SessionsFile.write(file, shared, all);
    }

    /** Null where the disk has no room either. */
    private synchronized SpillFile.@Nullable Place spill(byte[] attributes) {
        try {
            SpillFile current = spillFile.get();
            if (current == null || current.isFull()) {
                current = new SpillFile(file.resolveSibling(""));
                spillFile = new WeakReference<>(current);
            }
            return current.append(attributes);
        } catch (IOException e) {
            return null;
        }
    }

    private void setAside(IOException cause) {
        Path aside = file.resolveSibling("unreadable-" + System.currentTimeMillis() + ".bin");
        Log.warn(
                app + " cannot restore all its HTTP sessions from " + file + ": " + cause + ".",
                file.toFile().renameTo(aside.toFile())
                        ? "The file is set aside as " + aside.getFileName() + "."
                        : "Check the folder's permissions.");
    }
}
