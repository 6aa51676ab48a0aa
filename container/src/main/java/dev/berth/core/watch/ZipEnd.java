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
 * @param directory where the archive's list of entries begins
 */
public record ZipEnd(long directory) {
    private static final int ENTRY = 0x04034b50;
    private static final int LISTED_ENTRY = 0x02014b50;
    private static final int END = 0x06054b50;
    private static final int END64_LOCATOR = 0x07064b50;
    private static final int END_LENGTH = 22;
    private static final int LISTED_LENGTH = 46;
    private static final int REACH = END_LENGTH + 0xFFFF;

    /** A file that cannot be read counts as whole, so that whoever takes it names the cause. */
    static boolean isWhole(Path file) {
        try (FileChannel channel = FileChannel.open(file)) {
            return of(channel).isPresent();
        } catch (IOException e) {
            return true;
        }
    }

    public static Optional<ZipEnd> of(FileChannel zip) throws IOException {
        long from = Math.max(0, zip.size() - REACH);
        ByteBuffer tail = read(zip, from, (int) (zip.size() - from));
        for (int at = tail.limit() - END_LENGTH; at >= 0; at--) {
            if (tail.getInt(at) == END) {
                if (at >= 20 && tail.getInt(at - 20) == END64_LOCATOR) {
                    ByteBuffer end64 = read(zip, tail.getLong(at - 12), 56);
                    boolean ours = end64.limit() == 56 && end64.getInt(0) == 0x06064b50;
                    return ours ? Optional.of(new ZipEnd(end64.getLong(48))) : Optional.empty();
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
        long bytesLeft = 320L * entries + REACH;
        for (int count = 0; count <= entries && bytesLeft > 0; count++) {
            ByteBuffer listed = ByteBuffer.wrap(list.readNBytes(LISTED_LENGTH)).order(LITTLE_ENDIAN);
            if (listed.limit() < LISTED_LENGTH || listed.getInt(0) != LISTED_ENTRY) {
                return false;
            }
            int rest = listed.getChar(28) + listed.getChar(30) + listed.getChar(32);
            bytesLeft -= LISTED_LENGTH + list.readNBytes(rest).length;
        }
        return true;
    }

    private static long firstEntry(FileChannel zip) throws IOException {
        ByteBuffer head = read(zip, 0, REACH);
        for (int at = 0; at + 4 <= head.limit(); at++) {
            if (head.getInt(at) == ENTRY) {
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
