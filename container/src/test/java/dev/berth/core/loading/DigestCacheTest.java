package dev.berth.core.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class DigestCacheTest {
    private final DigestCache<String> cache = new DigestCache<>(1, value -> 10_000);

    @Test
    void equalContentIsReadOnce() throws IOException {
        assertThat(cache.get("digest", () -> "first")).isEqualTo("first");
        assertThat(cache.get("digest", () -> "second")).isEqualTo("first");
    }

    @Test
    void contentWithoutADigestIsAlwaysRead() throws IOException {
        assertThat(cache.get(null, () -> "first")).isEqualTo("first");
        assertThat(cache.get(null, () -> "second")).isEqualTo("second");
    }

    @Test
    void theLeastRecentlyUsedMakesRoom() throws IOException {
        cache.put("idle", "idle");
        cache.put("busy", "busy");
        for (int i = 0; i < 200; i++) {
            cache.put("digest" + i, "filler");
            assertThat(cache.get("busy", () -> "read again")).isEqualTo("busy");
        }
        assertThat(cache.find("idle")).isNull();
    }
}
