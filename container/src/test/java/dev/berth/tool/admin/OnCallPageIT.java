package dev.berth.tool.admin;

import static dev.berth.tool.admin.Releases.bad;
import static dev.berth.tool.admin.Releases.good;
import static dev.berth.tool.admin.Releases.request;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Browser;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The page as someone on call uses it, while apps and Berth itself are in trouble. */
class OnCallPageIT {
    private Berth berth;
    private AdminPort admin;
    private Browser browser;

    @BeforeEach
    void start(@TempDir Path home) throws IOException {
        berth = new Berth(home);
        browser = new Browser(berth);
        admin = new AdminPort(berth.start());
        browser.emulate(360, 740, "light");
        browser.open(admin.owner().post("/api/console").path("url"));
        browser.awaitText("#connection", "live");
    }

    @AfterEach
    void stop() {
        try (Berth server = berth;
                Browser client = browser) {
            assertThat(client == null ? List.<String>of() : client.errors()).isEmpty();
        }
    }

    @Test
    void theFailingOneOfSixtyAppsComesFirstAndIsRolledBackToANamedRelease() throws IOException {
        TestApp quiet = new TestApp().file("index.html", "");
        for (int i = 0; i < 59; i++) {
            berth.drop("app" + i, quiet);
        }
        String markup = "<img id=injected src=icon.svg>";
        admin.deploy("zoo#shop", good("1.0"));
        admin.deploy("zoo#shop", good("1.1"));
        admin.deploy("zoo#shop", bad(markup));
        request(berth, "/zoo/shop/work?fail=%3Cimg%20id=injected%3E", 20);
        admin.post("deploy", "first", new byte[1]).then().statusCode(422);

        browser.awaitText("#headline", "59 of 60 apps serving", "1 failing");
        browser.awaitText("#troubles", "first was refused");
        browser.awaitText(".app:first-child", "zoo#shop#3", markup, "20 of 20 requests", "20 errors/min (100%)");
        for (String filter : List.of("failing", "/zoo/shop")) {
            browser.type("#filter", Keys.chord(Keys.CONTROL, "a"), filter);
            browser.awaitText(".app:only-child", "zoo#shop");
        }
        browser.press(".app .toggle");
        browser.awaitText(
                ".details .errors", "20 × ", "no stock <img id=injected>", "GET /zoo/shop/work", "app.Work.run");
        browser.awaitAbsent("#injected");
        assertThat((Long) browser.evaluate("document.documentElement.scrollWidth"))
                .isLessThanOrEqualTo(360);
        browser.press("[data-generation='1'] button");
        browser.awaitText("#release option:checked", "Release 1, 1.0");
        browser.press("#confirm");

        browser.awaitText(".notice.good", "release 1, version 1.0");
        assertThat(berth.text("/zoo/shop/work")).isEqualTo("1.0");
        assertThat((Long) browser.evaluate("document.getElementById('notices').offsetHeight"))
                .isLessThan(740 / 4);
    }

    @Test
    void anOpenPageFollowsASigtermToItsEndAndAsksForANewLinkAfterTheRestart() throws Exception {
        Path mayStop = berth.home.resolve("may-stop");
        admin.deploy("slow", good("1").onStop("while (!new File(\"" + mayStop + "\").exists()) Thread.sleep(20);"));
        browser.awaitText(".app", "serving");
        String adminPort = String.valueOf(berth.adminPort());

        berth.terminate();
        browser.awaitText("#connection, .banner", "stopping", "Berth is stopping");
        browser.awaitText(".app .badge", "stopping");
        assertThat(admin.get("status").getString("url")).isEqualTo(berth.url("/"));
        Files.createFile(mayStop);
        berth.stop();
        new Berth(berth.home)
                .await(() -> assertThat(browser.evaluate("document.title")).isEqualTo("Berth: no answer"));

        berth.start("--admin-port", adminPort);
        browser.awaitText("#signed-out", "berth console");
        browser.reload();
        browser.awaitText("#signed-out", "needs a new link", "berth console");
    }

    @Test
    void aServerThatHangsShowsAsStale() throws Exception {
        signal("STOP");
        browser.awaitText("#connection, .banner", "stale", "This is how things stood");
        signal("CONT");
        browser.awaitText("#connection", "live");
    }

    @Test
    void aFaultInDrawingOnePartLeavesTheOthersLive() {
        browser.evaluate("window.URL = class { constructor() { throw new Error('on purpose'); } }, true");
        admin.deploy("one", good("1"));
        browser.awaitText(".banner", "could not be drawn", "on purpose");

        admin.deploy("two", good("1"));
        browser.awaitText("#headline", "2 apps serving");
    }

    private void signal(String name) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + berth.pid())
                        .start()
                        .waitFor())
                .isZero();
    }
}
