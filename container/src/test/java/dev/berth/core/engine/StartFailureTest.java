package dev.berth.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.loading.AppLoader;
import dev.berth.core.loading.SharedLoader;
import java.net.BindException;
import java.nio.channels.OverlappingFileLockException;
import java.util.List;
import java.util.Map;
import javax.management.InstanceAlreadyExistsException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StartFailureTest {
    @Test
    void aClashIsRecognisedByItsTypeAtAnyDepth() {
        RuntimeException suppressing = new RuntimeException();
        suppressing.addSuppressed(new OverlappingFileLockException());

        assertThat(failure(new RuntimeException("no", new BindException())).clash())
                .isTrue();
        assertThat(failure(new InstanceAlreadyExistsException("a:b=c")).clash()).isTrue();
        assertThat(failure(suppressing).clash()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Address already in use",
                "Port 9000 was already in use.",
                "The file is locked: /data/shop.mv.db",
                "Lock held by this virtual machine: /index/write.lock",
                "Another instance of Derby may have already booted the database",
                "Database lock acquisition failure",
                "could not acquire the exclusive lock on state",
                "[SQLITE_BUSY] The database file is locked",
                "MBean shop:type=Cart is already registered"
            })
    void aClashIsRecognisedByItsMessageAlone(String message) {
        assertThat(failure(new IllegalStateException(message)).clash()).isTrue();
    }

    @Test
    void aNativeLibraryIsAClash() {
        StartFailure failure =
                failure(new UnsatisfiedLinkError("Native Library /x.so already loaded in another classloader"));

        assertThat(failure.clash()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Connection refused",
                "The account is locked",
                "could not get block 7",
                "Failed to bind properties under 'spring.datasource'",
                "java.net.BindException: Cannot assign requested address",
                "Name jdbc is already bound"
            })
    void anOrdinaryFailureDoesNotStopTheServingGeneration(String message) {
        assertThat(failure(new IllegalStateException(message)).clash()).isFalse();
    }

    @Test
    void aRefusalKeepsItsOwnWords() {
        Refusal refusal = new Refusal("The pool did not open.", "Start the database.");

        assertThat(failure(new RuntimeException(refusal)).problem()).isEqualTo(refusal.problem());
    }

    private static StartFailure failure(Throwable thrown) {
        SharedLoader shared = new SharedLoader("shared#1", List.of(), Settings.defaults());
        return StartFailure.of(
                thrown, new AppLoader("shop#1", List.of(), Map.of(), shared, false, Settings.defaults()));
    }
}
