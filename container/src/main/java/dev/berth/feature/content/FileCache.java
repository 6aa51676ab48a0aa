package dev.berth.feature.content;

import dev.berth.core.engine.RootChanges;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.http.content.HttpContent;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one generation's static files in memory. Jetty's cache would serve a file for a second after the app has changed
 * it, and yet ask the disk twice for each request. A mapped file could crash the JVM where the app shortens it.
 */
final class FileCache implements HttpContent.Factory {
    private static final int LARGEST_ON_HEAP = 32 << 10;
    private static final int LARGEST_FILE = 4 << 20;
    private static final int MOST_HEAP_BYTES = 2 << 20;
    private static final int ENTRY_OVERHEAD_BYTES = 1 << 10;

    /** Timestamps are coarse, so a file that the app has just written could change again and keep its time. */
    private static final long MIN_AGE_MILLIS = 2000;

    private final Map<String, CachedFile> cache = new ConcurrentHashMap<>();
    /** While one request reads a file into memory, the others get it from the disk. */
    private final Set<String> loading = ConcurrentHashMap.newKeySet();

    private final AtomicLong heapBytes = new AtomicLong();
    private final HttpContent.Factory disk;
    private final RootChanges changes;

    FileCache(HttpContent.Factory disk, RootChanges changes) {
        this.disk = disk;
        this.changes = changes;
    }

    @Override
    public @Nullable HttpContent getContent(String path) throws IOException {
        int edits = changes.edits();
        CachedFile cached = cache.get(path);
        if (cached != null) {
            if (cached.edits == edits && cached.isCurrent(changes.appMayWrite())) {
                return cached;
            }
            cache.remove(path, cached);
        }
        HttpContent content = disk.getContent(path);
        if (content == null || !loading.add(path)) {
            return content;
        }
        try {
            CachedFile loaded = load(content, edits);
            if (loaded == null) {
                return content;
            }
            cache.put(path, loaded);
            return loaded;
        } finally {
            loading.remove(path);
        }
    }

    private @Nullable CachedFile load(HttpContent content, int edits) throws IOException {
        Path file = content.getResource().getPath();
        BasicFileAttributes attributes = file == null ? null : CachedFile.attributesOf(file);
        if (attributes == null || !attributes.isRegularFile() || attributes.size() > LARGEST_FILE) {
            return null;
        }
        long age = System.currentTimeMillis() - attributes.lastModifiedTime().toMillis();
        if (changes.appMayWrite() && (age < MIN_AGE_MILLIS || TaggedFiles.isInJar(content))) {
            return null;
        }
        ByteBuffer buffer = allocate((int) attributes.size());
        return buffer == null ? null : CachedFile.read(content, attributes, buffer, edits);
    }

    private @Nullable ByteBuffer allocate(int size) {
        if (size > LARGEST_ON_HEAP) {
            return DirectMemory.tryAllocate(size);
        }
        if (heapBytes.addAndGet(size + ENTRY_OVERHEAD_BYTES) > MOST_HEAP_BYTES) {
            heapBytes.set(0);
            cache.values().removeIf(file -> file.getContentLengthValue() <= LARGEST_ON_HEAP);
        }
        return ByteBuffer.allocate(size);
    }
}
