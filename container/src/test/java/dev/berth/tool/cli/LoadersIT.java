package dev.berth.tool.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadersIT {
    @Test
    void retainedLoadersKeepTheirClassPaths(@TempDir Path home) throws Exception {
        TestApp leaky = new TestApp()
                .lib("my cart.jar", new TestApp().source("package cart; public class Cart {}"))
                .onStart("new Thread(() -> { while (true) try { Thread.sleep(1000); }"
                        + " catch (InterruptedException ignored) {} }).start();");
        TestApp library = new TestApp().source("package lib; public class Tool {}");
        try (Berth berth = new Berth(home)) {
            berth.settings("cures-off=all")
                    .lib("one.jar", library)
                    .drop("leaky", leaky)
                    .start();

            berth.lib("two.jar", library);

            berth.await(() -> assertThat(berth.cli("loaders").out())
                    .containsPattern("shared#1 +retained +\\d+ +lib/one.jar\\R")
                    .containsPattern("leaky#1 +retained +\\d+ +WEB-INF/classes\\R[ |]+WEB-INF/lib/my cart.jar\\R"));
        }
    }
}
