package dev.berth.feature.sessions;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file without a name, for serialised sessions that the heap should not hold. It goes once nothing refers to it. */
final class SpillFile {
    private static final long FULL = 64 << 20;

    /** A channel would close for good if a thread that used it were interrupted. */
    private final RandomAccessFile file;

    record Place(SpillFile file, long position, int length) {
        byte[] read() throws IOException {
            return file.read(position, length);
        }
    }

    SpillFile(Path folder) throws IOException {
        Path path = Files.createTempFile(Files.createDirectories(folder), "spill", ".tmp");
        file = new RandomAccessFile(path.toFile(), "rw");
        Files.delete(path);
    }

    synchronized boolean isFull() throws IOException {
        return file.length() > FULL;
    }

    synchronized Place append(byte[] bytes) throws IOException {
        long end = file.length();
        file.seek(end);
        file.write(bytes);
        return new Place(this, end, bytes.length);
    }

    private synchronized byte[] read(long position, int length) throws IOException {
        byte[] bytes = new byte[length];
        file.seek(position);
        file.readFully(bytes);
        return bytes;
    }
}
