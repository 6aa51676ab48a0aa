package dev.berth.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.loading.AppLoader;
import dev.berth.core.loading.SharedLoader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class StartFailureTest {
    @Test
    void aRefusalKeepsItsOwnWords() {
        Refusal refusal = new Refusal("The pool did not open.", "Start the database.");

        assertThat(failure(new RuntimeException(refusal)).problem()).isEqualTo(refusal.problem());
    }

    @Test
    void stoppingFirstIsSuggestedOnlyWhereTheAppsOwnCodeMayHaveMetAnotherGeneration() {
        assertThat(failure(inApp(new IllegalStateException("in use"))).mayComeFromOverlap())
                .isTrue();
        assertThat(List.of(
                        new IllegalStateException("in Jetty"),
                        inApp(new NullPointerException()),
                        inApp(new NoClassDefFoundError("a/B"))))
                .noneMatch(thrown -> failure(thrown).mayComeFromOverlap());
    }

    private static Throwable inApp(Throwable thrown) {
        thrown.setStackTrace(
                new StackTraceElement[] {new StackTraceElement("shop#1", null, null, "a.Setup", "run", "Setup.java", 1)
                });
        return thrown;
    }

    private static StartFailure failure(Throwable thrown) {
        SharedLoader shared = new SharedLoader("shared#1", List.of(), Settings.defaults());
        return StartFailure.of(thrown, new AppLoader("shop#1", Path.of("classes"), shared, false, Settings.defaults()));
    }
}
