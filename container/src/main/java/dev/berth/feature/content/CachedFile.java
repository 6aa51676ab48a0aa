package dev.berth.feature.content;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Iterator;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.PreEncodedHttpField;
import org.eclipse.jetty.http.content.HttpContent;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.NanoTime;
import org.eclipse.jetty.util.TypeUtil;
import org.eclipse.jetty.util.resource.Resource;
import org.jspecify.annotations.Nullable;

/** A static file and its headers in memory. Serving it takes no look at the disk. */
final class CachedFile extends HttpContent.Wrapper {
    /** How long a change can go unnoticed that neither Berth nor the app has made. */
    private static final long CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** How often Berth had edited files in place when this one was read. An edit may keep a file's size and time. */
    final int edits;

    private final Resource resource;
    private final BasicFileAttributes attributes;
    private final ByteBuffer bytes;
    private final boolean isInJar;
    private final HttpField length;
    private final HttpField modified;
    private final HttpField tag;
    private volatile long checked = NanoTime.now();

    private CachedFile(HttpContent content, BasicFileAttributes attributes, ByteBuffer bytes, int edits) {
        super(content);
        this.edits = edits;
        this.resource = new KnownFile(content.getResource());
        this.attributes = attributes;
        this.bytes = bytes;
        this.isInJar = TaggedFiles.isInJar(content);
        this.length = new PreEncodedHttpField(HttpHeader.CONTENT_LENGTH, bytes.remaining());
        this.modified = new PreEncodedHttpField(
                HttpHeader.LAST_MODIFIED, content.getLastModified().getValue());
        this.tag = new PreEncodedHttpField(HttpHeader.ETAG, content.getETagValue());
    }

    /** Null where the file has changed meanwhile. */
    static @Nullable CachedFile read(HttpContent content, BasicFileAttributes attributes, ByteBuffer buffer, int edits)
            throws IOException {
        try (ReadableByteChannel in = Files.newByteChannel(content.getResource().getPath())) {
            IOUtils.read(in, buffer);
        }
        CachedFile file = new CachedFile(content, attributes, buffer.flip(), edits);
        return file.isAsOnDisk() ? file : null;
    }

    static @Nullable BasicFileAttributes attributesOf(Path file) {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class);
        } catch (IOException gone) {
            return null;
        }
    }

    boolean isCurrent(boolean appMayWrite) {
        if (!appMayWrite && NanoTime.since(checked) < CHECK_NANOS) {
            return true;
        }
        // A jar never changes, but a file under the root may have come to hide its entry.
        boolean current = !isInJar && isAsOnDisk();
        if (current && !appMayWrite) {
            checked = NanoTime.now();
        }
        return current;
    }

    private boolean isAsOnDisk() {
        BasicFileAttributes now = attributesOf(resource.getPath());
        return now != null
                && now.size() == bytes.limit()
                && now.lastModifiedTime().equals(attributes.lastModifiedTime())
                && Objects.equals(now.fileKey(), attributes.fileKey());
    }

    @Override
    public Resource getResource() {
        return resource;
    }

    @Override
    public HttpField getContentLength() {
        return length;
    }

    @Override
    public long getContentLengthValue() {
        return bytes.limit();
    }

    @Override
    public HttpField getETag() {
        return tag;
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
        int size = (int) TypeUtil.checkOffsetLengthSize(offset, count, bytes.limit());
        sink.write(true, bytes.slice((int) offset, size), callback);
    }

    /** Answers what Jetty asks of every file that it serves. The rest goes to the file itself. */
    private final class KnownFile extends Resource {
        private final Resource file;

        KnownFile(Resource file) {
            this.file = file;
        }

        @Override
        public boolean exists() {
            return true;
        }

        @Override
        public boolean isDirectory() {
            return false;
        }

        @Override
        public boolean isReadable() {
            return true;
        }

        @Override
        public Instant lastModified() {
            return getLastModifiedInstant();
        }

        @Override
        public long length() {
            return getContentLengthValue();
        }

        /** The check for an alias goes through this. */
        @Override
        public Iterator<Resource> iterator() {
            return file.iterator();
        }

        @Override
        public Path getPath() {
            return file.getPath();
        }

        @Override
        public URI getURI() {
            return file.getURI();
        }

        @Override
        public String getName() {
            return file.getName();
        }

        @Override
        public String getFileName() {
            return file.getFileName();
        }

        @Override
        public Resource resolve(String path) {
            return file.resolve(path);
        }
    }
}
