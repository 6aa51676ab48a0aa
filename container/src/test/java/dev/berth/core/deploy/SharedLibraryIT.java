package dev.berth.core.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Gate;
import dev.berth.e2e.Load;
import dev.berth.e2e.TestApp;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedLibraryIT {
    private static TestApp library(String word) {
        return new TestApp()
                .source("package lib; public class Lib { public static String word() { return \"" + word + "\"; } }");
    }

    private static TestApp user() {
        return new TestApp().against(library("")).servlet("Word", "/", "out.print(lib.Lib.word());");
    }

    @Test
    void aChangedJarMovesEveryAppAndTheOldSharedLoaderUnloads(@TempDir Path home) throws Exception {
        try (Berth berth = new Berth(home)
                .settings("quiet-time=100ms")
                .lib("lib.jar", library("old"))
                .drop("a", user())
                .drop("b", user())
                .start()) {
            assertThat(berth.text("/a/")).isEqualTo("old");
            berth.drop("b", user().onStart("throw new IllegalStateException();"))
                    .awaitLog("b#2 refused");
            try (Load a = new Load(berth, "/a/", 2);
                    Load b = new Load(berth, "/b/", 2)) {
                berth.lib("lib.jar", library("new"));
                berth.awaitText("/a/", "new");
                berth.awaitText("/b/", "new");
                a.awaitMore();
                b.awaitMore();
            }
            berth.awaitLog("shared#1 unloaded");
            berth.await(() -> assertThat(berth.unloaded("lib.Lib")).isEqualTo(1));
        }
    }

    @Test
    void theOldSharedLoaderStaysOpenUntilTheLastGenerationBelowItHasDrained(@TempDir Path home) throws Exception {
        try (Berth berth = new Berth(home).settings("quiet-time=100ms", "drain-time=1h")) {
            Gate gate = new Gate(berth);
            berth.lib("lib.jar", library("old"))
                    .drop("quick", TestApp.version("v1"))
                    .drop("slow", user().servlet("Slow", "/slow", gate.code() + "out.print(lib.Lib.word());"))
                    .start();
            var answer = CompletableFuture.supplyAsync(() -> berth.text("/slow/slow"), job -> new Thread(job).start());
            gate.awaitReached();

            berth.lib("lib.jar", library("new")).awaitLog("slow#2 serving", "quick#1 unloaded");
            assertThat(berth.cli("loaders").out()).containsPattern("shared#1 +draining");
            gate.open();

            assertThat(answer.get()).isEqualTo("old");
            berth.awaitLog("shared#1 unloaded");
            assertThat(berth.log()).doesNotContain("retained");
        }
    }

    @Test
    void anAppThatLackedALibraryStartsOnceItIsThere(@TempDir Path home) throws Exception {
        try (Berth berth =
                new Berth(home).drop("a", user().onStart("lib.Lib.word();")).start()) {
            assertThat(berth.get("/a/").statusCode()).isEqualTo(503);
            berth.lib("lib.jar", library("here")).awaitText("/a/", "here");
        }
    }
}
