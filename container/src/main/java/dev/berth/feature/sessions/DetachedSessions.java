package dev.berth.feature.sessions;

import dev.berth.core.config.DurableFiles;
import dev.berth.core.config.Log;
import dev.berth.core.config.Words;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An app's serialised sessions, which no generation has in its cache. While none serves, they are in a file. */
final class DetachedSessions {
    private static final String HEADER = "berth sessions 1";

    private final Map<String, SerializedSession> sessions = new ConcurrentHashMap<>();
    private final String app;
    private final Path file;
    private boolean inMemory;

    DetachedSessions(String app, Path file) {
        this.app = app;
        this.file = file;
    }

    void put(SerializedSession session) {
        sessions.put(session.id(), session);
    }

    @Nullable
    SerializedSession take(String id) {
        return sessions.remove(id);
    }

    int size() {
        return sessions.size();
    }

    List<String> expiredAt(long time) {
        return sessions.values().stream()
                .filter(session -> session.isExpiredAt(time))
                .map(SerializedSession::id)
                .toList();
    }

    /** Loads the file and deletes it. Otherwise a crash would bring back sessions whose users have logged out since. */
    synchronized void restore() {
        try {
            if (!inMemory && Files.exists(file)) {
                read();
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
                write(List.copyOf(sessions.values()));
            }
            if (last) {
                sessions.clear();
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

    private void write(List<SerializedSession> all) throws IOException {
        Path temporary = DurableFiles.createDirectories(file.resolveSibling("")).resolve("sessions.new");
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(temporary)))) {
            out.writeUTF(HEADER);
            out.writeInt(all.size());
            for (SerializedSession session : all) {
                out.writeUTF(session.id());
                out.writeLong(session.created());
                out.writeLong(session.accessed());
                out.writeLong(session.lastAccessed());
                out.writeLong(session.maxInactive());
                out.writeLong(session.expiry());
                SerializedAttributes.writeBlock(out, session.attributes());
            }
            out.flush();
            DurableFiles.replace(temporary, file);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    private void read() throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            if (!in.readUTF().equals(HEADER)) {
                throw new IOException("it is not of format 1");
            }
            for (int left = in.readInt(); left > 0; left--) {
                put(new SerializedSession(
                        in.readUTF(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        SerializedAttributes.readBlock(in)));
            }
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
