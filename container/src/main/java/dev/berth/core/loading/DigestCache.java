package dev.berth.core.loading;

import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * An LRU cache of values computed from a file's content, keyed by the content's digest and limited to a share of the
 * heap. It outlives generations, so a value must not refer to a class or a path of one.
 */
public final class DigestCache<V> {
    private final Map<String, V> values = new LinkedHashMap<>(16, 0.75f, true);
    private final ToLongFunction<V> bytes;
    private final long limit;
    private long used;

    /** Reads a value from the content itself. */
    public interface Loader<V> {
        V read() throws IOException;
    }

    /** The cache takes at most so many megabytes, and proportionally fewer in a heap below 512 MB. */
    public DigestCache(int megabytes, ToLongFunction<V> bytes) {
        this.limit = megabytes * Math.min(1L << 20, Runtime.getRuntime().maxMemory() / 512);
        this.bytes = bytes;
    }

    /** Content without a digest is read every time. Reading holds no lock, so that apps never wait for each other. */
    public V get(@Nullable String digest, Loader<V> loader) throws IOException {
        V value = digest == null ? null : find(digest);
        if (value == null) {
            value = loader.read();
            if (digest != null) {
                put(digest, value);
            }
        }
        return value;
    }

    public synchronized @Nullable V find(String digest) {
        return values.get(digest);
    }

    public synchronized void put(String digest, V value) {
        if (weight(digest, value) > limit || values.putIfAbsent(digest, value) != null) {
            return;
        }
        used += weight(digest, value);
        for (Iterator<Map.Entry<String, V>> oldest = values.entrySet().iterator(); used > limit; oldest.remove()) {
            Map.Entry<String, V> entry = oldest.next();
            used -= weight(entry.getKey(), entry.getValue());
        }
    }

    private long weight(String digest, V value) {
        return 100 + digest.length() + bytes.applyAsLong(value);
    }
}
