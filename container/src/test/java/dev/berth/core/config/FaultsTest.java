package dev.berth.core.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FaultsTest {
    @Test
    void aLoopRunsAgainAfterAnError() {
        AtomicInteger runs = new AtomicInteger();

        Faults.restarting(() -> {
                    if (runs.incrementAndGet() == 1) {
                        throw new StackOverflowError();
                    }
                })
                .run();

        assertThat(runs).hasValue(2);
        assertThat(Faults.fatal()).isNull();
    }
}
