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
 * Caches an app's small static files in memory. Unlike Jetty's cache, it checks the file's attributes on every request,
 * so it never serves a file that has been changed or deleted.
 */
final class SmallFiles implements HttpContent.Factory {
    private static final int MAX_FILE_BYTES = 32 << 10;
    private static final int MAX_TOTAL_BYTES = 2 << 20;
    private static final int ENTRY_OVERHEAD_BYTES = 1 << 10;
    /** Newer files are not cached. Timestamps are coarse, so such a file could change again and keep its time. */
    private static final long MIN_AGE_MILLIS = 2000;

    private final Map<String, CachedFile> cache = new ConcurrentHashMap<>();
    private final AtomicLong cachedBytes = new AtomicLong();
    private final HttpContent.Factory disk;
    private final IntSupplier editCount;

    /** @param editCount how often the app's files were edited in place, which may not change their timestamps */
    SmallFiles(HttpContent.Factory disk, IntSupplier editCount) {
        this.disk = disk;
        this.editCount = editCount;
    }

    @Override
    public @Nullable HttpContent getContent(String path) throws IOException {
        int edits = editCount.getAsInt();
        CachedFile cached = cache.get(path);
        if (cached != null && cached.editCount == edits && cached.isCurrent()) {
            return cached;
        }
        HttpContent content = disk.getContent(path);
        Path file = content == null ? null : content.getResource().getPath();
        if (content == null || file == null || !file.getFileSystem().equals(FileSystems.getDefault())) {
            return content;
        }
        BasicFileAttributes attributes = readAttributes(file);
        if (attributes == null
                || !attributes.isRegularFile()
                || attributes.size() > MAX_FILE_BYTES
                || System.currentTimeMillis() - attributes.lastModifiedTime().toMillis() < MIN_AGE_MILLIS) {
            return content;
        }
        if (cachedBytes.addAndGet(attributes.size() + ENTRY_OVERHEAD_BYTES) > MAX_TOTAL_BYTES) {
            cachedBytes.set(0);
            cache.clear();
        }
        CachedFile loaded = new CachedFile(content, file, attributes, edits);
        cache.put(path, loaded);
        return loaded.isCurrent() ? loaded : content;
    }

    private static @Nullable BasicFileAttributes readAttributes(Path file) {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class);
        } catch (IOException gone) {
            return null;
        }
    }

    private static final class CachedFile extends HttpContent.Wrapper {
        final int editCount;
        private final Path file;
        private final BasicFileAttributes attributes;
        private final byte[] bytes;
        private final HttpField length;
        private final HttpField modified;

        CachedFile(HttpContent content, Path file, BasicFileAttributes attributes, int editCount) throws IOException {
            super(content);
            this.editCount = editCount;
            this.file = file;
            this.attributes = attributes;
            this.bytes = Files.readAllBytes(file);
            this.length = new HttpField.LongValueHttpField(HttpHeader.CONTENT_LENGTH, bytes.length);
            this.modified = content.getLastModified();
        }

        boolean isCurrent() {
            BasicFileAttributes now = readAttributes(file);
            return now != null
                    && now.size() == bytes.length
                    && now.lastModifiedTime().equals(attributes.lastModifiedTime())
                    && Objects.equals(now.fileKey(), attributes.fileKey());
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
            return attributes.lastModifiedTime().toInstant();
        }

        @Override
        public void writeTo(Content.Sink sink, long offset, long count, Callback callback) {
            int size = (int) TypeUtil.checkOffsetLengthSize(offset, count, bytes.length);
            sink.write(true, ByteBuffer.wrap(bytes, (int) offset, size), callback);
        }
    }
}
