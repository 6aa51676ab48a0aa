package dev.berth.feature.content;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.content.HttpContent;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an app's small static files in memory. Unlike Jetty's cache it looks at the file on every request, so it never
 * serves one that has changed or gone.
 */
final class SmallFiles implements HttpContent.Factory {
    private static final int LARGEST = 32 << 10;
    private static final int TOTAL = 2 << 20;
    private static final int OVERHEAD = 1 << 10;
    /** A younger file could change again without its time changing. */
    private static final long SETTLED_MILLIS = 2000;

    private final Map<String, Kept> kept = new ConcurrentHashMap<>();
    private final AtomicLong added = new AtomicLong();
    private final HttpContent.Factory disk;
    private final IntSupplier edition;

    /** The edition changes with each edit of the drop, whose files may keep their times. */
    SmallFiles(HttpContent.Factory disk, IntSupplier edition) {
        this.disk = disk;
        this.edition = edition;
    }

    @Override
    public @Nullable HttpContent getContent(String path) throws IOException {
        int now = edition.getAsInt();
        Kept known = kept.get(path);
        if (known != null && known.edition == now && known.isCurrent()) {
            return known;
        }
        HttpContent content = disk.getContent(path);
        Path file = content == null ? null : content.getResource().getPath();
        if (content == null || file == null || !file.getFileSystem().equals(FileSystems.getDefault())) {
            return content;
        }
        BasicFileAttributes stamp = stamp(file);
        if (stamp == null
                || !stamp.isRegularFile()
                || stamp.size() > LARGEST
                || System.currentTimeMillis() - stamp.lastModifiedTime().toMillis() < SETTLED_MILLIS) {
            return content;
        }
        if (added.addAndGet(stamp.size() + OVERHEAD) > TOTAL) {
            added.set(0);
            kept.clear();
        }
        Kept read = new Kept(content, file, stamp, now);
        kept.put(path, read);
        return read.isCurrent() ? read : content;
    }

    private static @Nullable BasicFileAttributes stamp(Path file) {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class);
        } catch (IOException gone) {
            return null;
        }
    }

    private static final class Kept extends HttpContent.Wrapper {
        final int edition;
        private final Path file;
        private final BasicFileAttributes stamp;
        private final byte[] bytes;
        private final HttpField length;
        private final HttpField modified;

        Kept(HttpContent content, Path file, BasicFileAttributes stamp, int edition) throws IOException {
            super(content);
            this.edition = edition;
            this.file = file;
            this.stamp = stamp;
            this.bytes = Files.readAllBytes(file);
            this.length = new HttpField.LongValueHttpField(HttpHeader.CONTENT_LENGTH, bytes.length);
            this.modified = content.getLastModified();
        }

        boolean isCurrent() {
            BasicFileAttributes now = stamp(file);
            return now != null
                    && now.size() == bytes.length
                    && now.lastModifiedTime().equals(stamp.lastModifiedTime())
                    && Objects.equals(now.fileKey(), stamp.fileKey());
        }

        @Override
        public HttpField getContentLength() {
            return length;
        }

        @Override
        public long getContentLengthValue() {
            return bytes.length;
        }

        @Override
        public HttpField getLastModified() {
            return modified;
        }

        @Override
        public Instant getLastModifiedInstant() {
            return stamp.lastModifiedTime().toInstant();
        }

        @Override
        public void writeTo(Content.Sink sink, long offset, long count, Callback callback) {
            int size = (int) TypeUtil.checkOffsetLengthSize(offset, count, bytes.length);
            sink.write(true, ByteBuffer.wrap(bytes, (int) offset, size), callback);
        }
    }
}
