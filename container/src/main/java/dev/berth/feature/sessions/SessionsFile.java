package dev.berth.feature.sessions;

import dev.berth.core.config.DurableFiles;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOSupplier;

/** The format of {@code sessions.bin}. It is 2 where sessions share objects, and otherwise 1. */
final class SessionsFile {
    private static final String FORMAT_1 = "berth sessions 1";
    private static final String FORMAT_2 = "berth sessions 2";

    private SessionsFile() {}

    /** Replaces the file in one step. Each session is asked for only as it is written, since all may not fit the heap. */
    static void write(Path file, List<SharedObjects> shared, List<? extends IOSupplier<SerializedSession>> sessions)
            throws IOException {
        Path temporary = DurableFiles.createDirectories(file.resolveSibling("")).resolve("sessions.new");
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(temporary)))) {
            out.writeUTF(shared.isEmpty() ? FORMAT_1 : FORMAT_2);
            if (!shared.isEmpty()) {
                out.writeInt(shared.size());
                for (SharedObjects objects : shared) {
                    List<byte[]> blocks = objects.blocks();
                    out.writeInt(blocks.size());
                    for (byte[] block : blocks) {
                        SerializedAttributes.writeBlock(out, block);
                    }
                }
            }
            out.writeInt(sessions.size());
            for (IOSupplier<SerializedSession> each : sessions) {
                SerializedSession session = each.get();
                out.writeUTF(session.id());
                out.writeLong(session.created());
                out.writeLong(session.accessed());
                out.writeLong(session.lastAccessed());
                out.writeLong(session.maxInactive());
                out.writeLong(session.expiry());
                SerializedAttributes.writeBlock(out, session.attributes());
                if (!shared.isEmpty()) {
                    out.writeInt(session.shared() == null ? -1 : shared.indexOf(session.shared()));
                }
            }
            out.flush();
            DurableFiles.replace(temporary, file);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    /** Passes on each session that is whole, even if it then throws. */
    static void read(Path file, Consumer<SerializedSession> consumer) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            String header = in.readUTF();
            if (!header.equals(FORMAT_1) && !header.equals(FORMAT_2)) {
                throw new IOException("it is of neither format 1 nor 2");
            }
            Map<Integer, SharedObjects> shared = new HashMap<>();
            for (int left = header.equals(FORMAT_2) ? in.readInt() : 0; left > 0; left--) {
                SharedObjects objects = new SharedObjects();
                for (int blocks = in.readInt(); blocks > 0; blocks--) {
                    objects.add(SerializedAttributes.readBlock(in));
                }
                shared.put(shared.size(), objects);
            }
            for (int left = in.readInt(); left > 0; left--) {
                consumer.accept(new SerializedSession(
                        in.readUTF(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        SerializedAttributes.readBlock(in),
                        header.equals(FORMAT_2) ? shared.get(in.readInt()) : null));
            }
        }
    }
}
