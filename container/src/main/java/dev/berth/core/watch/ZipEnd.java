package dev.berth.core.watch;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The record that ends a ZIP archive, which is written last and so marks the archive as whole. Archive libraries cannot
 * answer this: they take the end of a jar inside half a WAR for the WAR's own, and load every entry before they count.
 *
 * @param directory the offset of the central directory
 */
public record ZipEnd(long directory) {
    private static final int LOCAL_HEADER = 0x04034b50;
    private static final int DIRECTORY_HEADER = 0x02014b50;
    private static final int END = 0x06054b50;
    private static final int END64_LOCATOR = 0x07064b50;
    private static final int END_LENGTH = 22;
    private static final int DIRECTORY_HEADER_LENGTH = 46;
    private static final int MAX_END_LENGTH = END_LENGTH + 0xFFFF;

    /** A file that cannot be read counts as whole, so that the attempt to copy it reports the cause. */
    static boolean isWhole(Path file) {
        try (FileChannel channel = FileChannel.open(file)) {
            return of(channel).isPresent();
        } catch (IOException e) {
            return true;
        }
    }

    public static Optional<ZipEnd> of(FileChannel zip) throws IOException {
        long from = Math.max(0, zip.size() - MAX_END_LENGTH);
        ByteBuffer tail = read(zip, from, (int) (zip.size() - from));
        for (int at = tail.limit() - END_LENGTH; at >= 0; at--) {
            if (tail.getInt(at) == END) {
                if (at >= 20 && tail.getInt(at - 20) == END64_LOCATOR) {
                    ByteBuffer end64 = read(zip, tail.getLong(at - 12), 56);
                    boolean valid = end64.limit() == 56 && end64.getInt(0) == 0x06064b50;
                    return valid ? Optional.of(new ZipEnd(end64.getLong(48))) : Optional.empty();
                }
                long directory = from + at - Integer.toUnsignedLong(tail.getInt(at + 12));
                long start = directory - Integer.toUnsignedLong(tail.getInt(at + 16));
                // Only a launch script may come before the archive that this record ends.
                return start == 0 || start == firstEntry(zip) ? Optional.of(new ZipEnd(directory)) : Optional.empty();
            }
        }
        return Optional.empty();
    }

    /** Whether the archive lists more entries than this, or lists them in more than 320 bytes each on average. */
    public boolean listsMoreThan(FileChannel zip, int entries) throws IOException {
        InputStream list = new BufferedInputStream(Channels.newInputStream(zip.position(Math.max(0, directory))));
        long bytesLeft = 320L * entries + MAX_END_LENGTH;
        for (int count = 0; count <= entries && bytesLeft > 0; count++) {
            ByteBuffer header =
                    ByteBuffer.wrap(list.readNBytes(DIRECTORY_HEADER_LENGTH)).order(LITTLE_ENDIAN);
            if (header.limit() < DIRECTORY_HEADER_LENGTH || header.getInt(0) != DIRECTORY_HEADER) {
                return false;
            }
            int rest = header.getChar(28) + header.getChar(30) + header.getChar(32);
            bytesLeft -= DIRECTORY_HEADER_LENGTH + list.readNBytes(rest).length;
        }
        return true;
    }

    private static long firstEntry(FileChannel zip) throws IOException {
        ByteBuffer head = read(zip, 0, MAX_END_LENGTH);
        for (int at = 0; at + 4 <= head.limit(); at++) {
            if (head.getInt(at) == LOCAL_HEADER) {
                return at;
            }
        }
        return 0;
    }

    private static ByteBuffer read(FileChannel zip, long from, int length) throws IOException {
        InputStream bytes = Channels.newInputStream(zip.position(Math.max(0, Math.min(from, zip.size()))));
        return ByteBuffer.wrap(bytes.readNBytes(Math.max(0, length))).order(LITTLE_ENDIAN);
    }
}
