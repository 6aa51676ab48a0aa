package dev.berth.core.watch;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DebouncerTest {
    private static final long HOUR = 3_600_000;

    @TempDir
    Path drop;

    private final Debouncer debouncer = new Debouncer(new WatchTimes(HOUR, 3 * HOUR, HOUR, HOUR, HOUR));

    @Test
    void aTransferPutsTheChangeOffForAsLongAsItGrows() throws Exception {
        Path transfer = Files.writeString(drop.resolve("big.jar.part"), "a");
        debouncer.update(Listing.of(drop, false), 4 * HOUR);
        assertThat(debouncer.isQuiet()).isTrue();

        Files.writeString(transfer, "b", APPEND);
        debouncer.update(Listing.of(drop, false), 0);
        assertThat(debouncer.isQuiet()).isFalse();
    }

    @Test
    void anAbandonedTransferDelaysNoLaterEdit() throws Exception {
        Files.writeString(drop.resolve("big.jar.part"), "a");
        debouncer.update(Listing.of(drop, false), 2 * HOUR);
        assertThat(debouncer.isQuiet()).isFalse();
        debouncer.markReported();

        Files.writeString(drop.resolve("index.html"), "edited");
        debouncer.update(Listing.of(drop, false), 2 * HOUR);
        assertThat(debouncer.isQuiet()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "new"})
    void halfACopyWaitsLongerThoughNoLookSawTheFolderGone(String copiedSoFar) throws Exception {
        Path shop = reported(new TestApp().file("a", "1").file("b", "1").writeTo(drop.resolve("shop")));
        Files.move(shop, drop.resolve("old"));
        new TestApp().file(copiedSoFar, "2").writeTo(shop);

        assertThat(isQuietAfterTheShorterTime(shop)).isFalse();
    }

    @Test
    void aRenameOrAMovedLinkDoesNotWaitForFilesThatItLacks() throws Exception {
        Path shop = reported(new TestApp().file("a", "1").file("b", "1").writeTo(drop.resolve("shop")));
        Path next = new TestApp().file("a", "2").writeTo(drop.resolve("next"));
        Files.setLastModifiedTime(next, FileTime.fromMillis(1_000_000));
        Files.move(shop, drop.resolve("old"));
        assertThat(isQuietAfterTheShorterTime(shop)).isFalse();
        assertThat(isQuietAfterTheShorterTime(Files.move(next, shop))).isTrue();

        debouncer.markReported();
        Path release = new TestApp().file("c", "3").writeTo(drop.resolve("release"));
        assertThat(isQuietAfterTheShorterTime(Files.createSymbolicLink(drop.resolve("link"), release)))
                .isTrue();
    }

    @Test
    void aFileThatGivesWayToAnotherIsAPlainEdit() throws IOException {
        Path shop = reported(new TestApp().file("a", "1").file("b-1", "1").writeTo(drop.resolve("shop")));
        Files.move(shop.resolve("b-1"), shop.resolve("b-2"));

        assertThat(isQuietAfterTheShorterTime(shop)).isTrue();
    }

    private Path reported(Path folder) {
        debouncer.update(Listing.of(folder, false), 0);
        debouncer.markReported();
        return folder;
    }

    private boolean isQuietAfterTheShorterTime(Path folder) {
        debouncer.update(Listing.of(folder, false), 2 * HOUR);
        return debouncer.isQuiet();
    }
}
