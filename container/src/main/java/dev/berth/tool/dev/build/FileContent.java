package dev.berth.tool.dev.build;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The content of one file, in memory or on the disk. Two are equal where their sizes and checksums are. A digest would
 * take longer than the compiler does, since the JIT level that suits development has no fast path for it.
 */
public final class FileContent {
    private final long size;
    private final long checksum;
    private final IOSupplier<byte[]> bytes;

    private FileContent(long size, long checksum, IOSupplier<byte[]> bytes) {
        this.size = size;
        this.checksum = checksum;
        this.bytes = bytes;
    }

    static FileContent of(byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return new FileContent(bytes.length, checksum.getValue(), () -> bytes);
    }

    /** It reads the file again whenever its bytes are needed. */
    static FileContent onDisk(Path file) throws IOException {
        try (var in = new CheckedInputStream(Files.newInputStream(file), new CRC32C())) {
            long size = in.transferTo(OutputStream.nullOutputStream());
            return new FileContent(size, in.getChecksum().getValue(), () -> Files.readAllBytes(file));
        }
    }

    /** Nobody may change them. */
    public byte[] bytes() {
        return bytes.asSupplier().get();
    }

    boolean isEmpty() {
        return size == 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FileContent that && size == that.size && checksum == that.checksum;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(checksum);
    }
}
