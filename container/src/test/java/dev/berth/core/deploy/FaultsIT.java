package dev.berth.core.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.watch.Listing;
import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A fault at any step of a generation strands nothing, and a shutdown starts nothing. */
class FaultsIT {
    private final List<String> calls = new CopyOnWriteArrayList<>();

    @TempDir
    Path home;

    private interface Fault {
        void at(String call) throws InterruptedException;
    }

    @ParameterizedTest
    @ValueSource(strings = {"attach", "wrap", "afterStart", "beforeSwitch"})
    void aThrowBeforeTheSwitchRefusesThatVersionAndUndoesAllOfIt(String hook) throws Exception {
        try (EmbeddedBerth berth = new EmbeddedBerth(home, feature(calls::add), throwingAt("shop#2 " + hook))) {
            berth.container.deploy("shop", Upload.of(war("v1")));

            assertThatThrownBy(() -> berth.container.deploy("shop", Upload.of(war("v2"))))
                    .hasMessageContaining("on purpose");

            berth.awaitEvents("shop#2 REFUSED", "shop#2 UNLOADED");
            assertThat(calls).containsSubsequence("shop#2 afterDrain", "shop#2 afterStop");
            assertThat(berth.get("/shop/version").asString()).isEqualTo("v1");
            assertOneGenerationIsLeft(berth);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"beforeDrain", "afterDrain", "afterStop"})
    void aThrowWhileAGenerationRetiresSkipsNoOtherStep(String hook) throws Exception {
        try (EmbeddedBerth berth = new EmbeddedBerth(home, feature(calls::add), throwingAt("shop#1 " + hook))) {
            berth.container.deploy("shop", Upload.of(war("v1")));
            berth.container.deploy("shop", Upload.of(war("v2")));

            berth.awaitEvents("shop#1 UNLOADED");
            assertThat(calls).containsSubsequence("shop#1 beforeDrain", "shop#1 afterDrain", "shop#1 afterStop");
            assertThat(home.resolve("v1 stopped")).exists();
            assertOneGenerationIsLeft(berth);
        }
    }

    @Test
    void aListenerThatThrowsStopsNeitherTheRedeployNorOtherListeners() throws Exception {
        try (EmbeddedBerth berth = new EmbeddedBerth(home)) {
            berth.container.onEvent(event -> {
                throw new AssertionError("on purpose");
            });
            berth.container.onEvent(event -> calls.add(event.kind() + " " + event.generation()));
            berth.container.deploy("shop", Upload.of(war("v1")));
            berth.container.deploy("shop", Upload.of(war("v2")));

            berth.files.await(() -> assertThat(calls).containsExactly("SERVING 1", "SERVING 2", "UNLOADED 1"));
            berth.container.rollback("shop", null);
            assertThat(berth.container.app("shop").generation()).isEqualTo(3);
        }
    }

    @Test
    void aStartThatTheShutdownAbandonsIsFollowedByNoFallBack() throws Exception {
        try (EmbeddedBerth berth = new EmbeddedBerth(home)) {
            berth.container.deploy("restarted", Upload.of(war("v1")));
            berth.container.deploy("alone", Upload.of(war("v1")));
        }
        new Berth(home).drop("restarted", TestApp.version("v3")).appSettings("alone", "stop-first=true");
        Feature hanging = feature(call -> {
            if (call.matches("restarted#1 afterStart|alone#2 afterStart")) {
                new CountDownLatch(1).await();
            }
        });
        try (EmbeddedBerth berth = new EmbeddedBerth(home, feature(calls::add), hanging)) {
            berth.awaitEvents("alone#1 SERVING");
            berth.files.drop("alone", TestApp.version("v2"));
            berth.files.await(() -> assertThat(calls).contains("restarted#1 afterStart", "alone#2 afterStart"));
        }

        // The fall-backs would be the last good snapshot of the one, and the previous snapshot of the other.
        assertThat(calls)
                .filteredOn(call -> call.endsWith(" attach"))
                .containsExactlyInAnyOrder("restarted#1 attach", "alone#1 attach", "alone#2 attach");
    }

    private void assertOneGenerationIsLeft(EmbeddedBerth berth) {
        assertThat(berth.container.loaders().get(0).children()).hasSize(1);
        berth.files.await(() -> assertThat(Listing.names(home.resolve("work/run")))
                .filteredOn(name -> name.matches("(root|temp)-.*"))
                .hasSize(2));
    }

    private Path war(String version) throws IOException {
        TestApp app = TestApp.version(version)
                .onStop("Files.writeString(Path.of(\"%s\"), \"\");".formatted(home.resolve(version + " stopped")));
        return Files.write(home.resolve(version + ".war"), app.zip());
    }

    private static Feature throwingAt(String failing) {
        return feature(call -> {
            if (call.equals(failing)) {
                throw new AssertionError("on purpose");
            }
        });
    }

    /** Passes each call, such as "shop#1 afterStop", to the fault. */
    private static Feature feature(Fault fault) {
        return new Feature() {
            @Override
            public Hooks attach(NewGeneration generation) {
                FaultyHooks hooks = new FaultyHooks(generation.name(), fault);
                hooks.call("attach");
                return hooks;
            }
        };
    }

    private record FaultyHooks(String generation, Fault fault) implements Hooks {
        void call(String hook) {
            try {
                fault.at(generation + " " + hook);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public Handler wrap(Handler app) {
            call("wrap");
            return app;
        }

        @Override
        public void afterStart(Request.Handler app) {
            call("afterStart");
        }

        @Override
        public void beforeSwitch() {
            call("beforeSwitch");
        }

        @Override
        public void beforeDrain(Duration limit) {
            call("beforeDrain");
        }

        @Override
        public void afterDrain() {
            call("afterDrain");
        }

        @Override
        public void afterStop() {
            call("afterStop");
        }
    }
}
