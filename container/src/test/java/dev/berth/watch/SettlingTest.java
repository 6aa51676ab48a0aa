package dev.berth.watch;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettlingTest {
    private static final long HOUR = 3_600_000;

    @TempDir
    Path drop;

    private final Settling settling = new Settling(new Times(HOUR, 3 * HOUR, HOUR, HOUR, HOUR));

    @Test
    void aTransferPutsTheChangeOffForAsLongAsItGrows() throws Exception {
        Path transfer = Files.writeString(drop.resolve("big.jar.part"), "a");
        settling.see(Listing.of(drop, false), 4 * HOUR);
        assertThat(settling.isQuiet()).isTrue();

        Files.writeString(transfer, "b", APPEND);
        settling.see(Listing.of(drop, false), 0);
        assertThat(settling.isQuiet()).isFalse();
    }

    @Test
    void anAbandonedTransferDelaysNoLaterEdit() throws Exception {
        Files.writeString(drop.resolve("big.jar.part"), "a");
        settling.see(Listing.of(drop, false), 2 * HOUR);
        assertThat(settling.isQuiet()).isFalse();
        settling.report();

        Files.writeString(drop.resolve("index.html"), "edited");
        settling.see(Listing.of(drop, false), 2 * HOUR);
        assertThat(settling.isQuiet()).isTrue();
    }
}
