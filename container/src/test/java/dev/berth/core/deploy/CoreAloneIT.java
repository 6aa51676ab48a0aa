package dev.berth.core.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.TestApp;
import dev.berth.feature.content.ContentFeature;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The core with no feature at all. ArchitectureTest shows that it cannot reach one behind the test's back. */
class CoreAloneIT {
    @TempDir
    Path home;

    @Test
    void anAppIsDroppedRedeployedRefusedAndUnloaded() throws Exception {
        try (EmbeddedBerth berth = new EmbeddedBerth(home)) {
            berth.files.drop("shop", TestApp.version("v1"));
            berth.awaitEvents("shop#1 SERVING");
            assertThat(berth.get("/shop/version").asString()).isEqualTo("v1");

            berth.files.drop("shop", TestApp.version("v2"));
            berth.awaitEvents("shop#2 SERVING", "shop#1 UNLOADED");
            assertThat(berth.get("/shop/version").asString()).isEqualTo("v2");

            berth.files.drop("shop", TestApp.version("v3").onStart("throw new IllegalStateException();"));
            berth.awaitEvents("shop#3 REFUSED", "shop#3 UNLOADED");
            assertThat(berth.get("/shop/version").asString()).isEqualTo("v2");

            Files.delete(home.resolve("deploy/shop.war"));
            berth.awaitEvents("shop#2 UNDEPLOYED", "shop#2 UNLOADED");
            assertThat(berth.get("/shop/version").statusCode()).isEqualTo(404);
            berth.files.await(
                    () -> assertThat(home.resolve("work/run")).isDirectoryNotContaining("glob:**/{root,temp}-*"));
        }
    }

    @Test
    void anEditedFileShowsInPlace() throws Exception {
        try (EmbeddedBerth berth = new EmbeddedBerth(home)) {
            TestApp site = new TestApp().file("index.html", "old").servlet("Read", "/read", """
                    out.print(Files.readString(Path.of(getServletContext().getRealPath("/index.html"))));""");
            berth.files.dropDirectory("site", site);
            berth.awaitEvents("site#1 SERVING");

            Files.writeString(home.resolve("deploy/site/index.html"), "new");
            berth.files.await(
                    () -> assertThat(berth.get("/site/read").asString()).isEqualTo("new"));
            assertThat(berth.container.apps().get(0).generation()).isEqualTo(1);
        }
    }

    @Test
    void withoutAJspEngineAPageKeepsItsSourceToItself() throws Exception {
        try (EmbeddedBerth berth = new EmbeddedBerth(home, new ContentFeature())) {
            berth.files.dropDirectory(
                    "site", new TestApp().file("index.html", "open").file("page.jsp", "secret"));
            berth.awaitEvents("site#1 SERVING");

            assertThat(berth.get("/site/").asString()).isEqualTo("open");
            assertThat(berth.get("/site/page.jsp").statusCode()).isEqualTo(404);
        }
    }

    @Test
    void aLeakIsRetainedThoughNothingExplainsIt() throws Exception {
        try (EmbeddedBerth berth = new EmbeddedBerth(home)) {
            berth.files.drop(
                    "leaky", new TestApp().onStart("java.util.logging.Logger.getGlobal().setFilter(entry -> true);"));
            berth.awaitEvents("leaky#1 SERVING");
            berth.container.undeploy("leaky");
            berth.awaitEvents("leaky#1 RETAINED");

            Logger.getGlobal().setFilter(null);
            berth.awaitEvents("leaky#1 UNLOADED");
        }
    }
}
