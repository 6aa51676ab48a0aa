package dev.berth.core.watch;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;

/** What a listing compares of one file. Times are in nanoseconds; ctime is there because no tool can set it back. */
public record FileStamp(int mode, long size, long mtime, long ctime, long device, long inode) {
    private static final int TYPE = 0xF000;

    public static FileStamp of(Path path, LinkOption... options) throws IOException {
        Map<String, Object> all = Files.readAttributes(path, "unix:mode,size,lastModifiedTime,ctime,dev,ino", options);
        return new FileStamp(
                (int) number(all, "mode"),
                number(all, "size"),
                number(all, "lastModifiedTime"),
                number(all, "ctime"),
                number(all, "dev"),
                number(all, "ino"));
    }

    public boolean isFile() {
        return (mode & TYPE) == 0x8000;
    }

    public boolean isDirectory() {
        return (mode & TYPE) == 0x4000;
    }

    public boolean isLink() {
        return (mode & TYPE) == 0xA000;
    }

    /** Whether any write after that time would show in the stamp. Some file systems keep only every other second. */
    public boolean isSettledBy(long millis) {
        return millis - NANOSECONDS.toMillis(ctime) > (ctime % 1_000_000_000 == 0 ? 2000 : 50);
    }

    /** The same for as long as this is the same file, whatever happens inside it. */
    FileStamp identity() {
        return new FileStamp(mode & TYPE, 0, 0, 0, device, inode);
    }

    boolean looksLike(FileStamp other) {
        return size == other.size && mtime == other.mtime && inode == other.inode;
    }

    // A record's own equals and hashCode take tens of milliseconds to link, and these run while Berth starts.
    @Override
    public boolean equals(Object other) {
        return other instanceof FileStamp that
                && mode == that.mode
                && size == that.size
                && mtime == that.mtime
                && ctime == that.ctime
                && device == that.device
                && inode == that.inode;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(inode);
    }

    private static long number(Map<String, Object> attributes, String name) {
        Object value = Objects.requireNonNull(attributes.get(name));
        return value instanceof FileTime time ? time.to(NANOSECONDS) : ((Number) value).longValue();
    }
}
