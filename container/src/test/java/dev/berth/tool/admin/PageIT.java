package dev.berth.tool.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Browser;
import dev.berth.e2e.TestApp;
import io.restassured.RestAssured;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The page in a real browser. Each test has apps of its own, and signs in to a freshly loaded page. */
class PageIT {
    private static final TestApp REGISTRY = new TestApp()
            .source("package lib; public class Registry { public static final List<Object> ALL = new ArrayList<>(); }")
            .source("package lib; public class Price {}");

    private static Berth berth;
    private static Browser browser;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home);
        browser = new Browser(berth);
        berth.settings("console-link-time=10m").lib("registry.jar", REGISTRY).start();
    }

    @AfterAll
    static void stop() {
        try (Berth server = berth;
                Browser client = browser) {
            // Closes both, whichever of them came to start.
        }
    }

    @BeforeEach
    void signIn() throws IOException {
        browser.emulate(1280, 900, "light");
        browser.open(newLink());
        browser.awaitText("#connection", "live");
    }

    @AfterEach
    void noScriptFailedAndNothingBrokeTheContentSecurityPolicy() {
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void aDroppedWarIsDeployedUnderTheNameThatTheUserGives() {
        browser.dropFile("dragged.war", TestApp.version("1").zip());
        browser.awaitText("dialog[open]", "dragged.war", "Adds a new app at /dragged.");
        browser.type("#app-name", Keys.END, "#in");
        browser.awaitText("dialog[open]", "Adds a new app at /dragged/in.");
        browser.press("#app-name");

        browser.awaitText(".notice.good", "serving /dragged/in");
        browser.awaitText(row("dragged#in"), "#1", "serving");
        assertThat(berth.text("/dragged/in/version")).isEqualTo("1");
    }

    @Test
    void anOpenDialogFollowsWhatHappensMeanwhile(@TempDir Path folder) throws IOException {
        Path war = Files.write(folder.resolve("late.war"), TestApp.version("2").zip());
        browser.type("#file", war.toString());
        browser.awaitText("dialog[open]", "Adds a new app at /late.");

        berth.drop("late", TestApp.version("1"));
        browser.awaitText("dialog[open]", "Replaces late#1 at /late.");
        browser.press("#confirm");
        browser.awaitText(".notice.good", "late#2 serving");
        assertThat(berth.text("/late/version")).isEqualTo("2");
    }

    @Test
    void theDialogChecksTheNameOffersTheAppThatAFileIsAVersionOfAndTakesWarsInTurn() throws IOException {
        serve("cart", TestApp.version("1"), 1);
        browser.dropFile("cart-1.0.1.war", TestApp.version("2").zip());
        browser.dropFile("second.war", TestApp.version("1").zip());

        browser.awaitText("dialog[open]", "Replaces cart#1", "Add it as cart-1.0.1 instead", "1 more file");
        browser.press("#confirm");
        berth.awaitText("/cart/version", "2");
        browser.awaitText("dialog[open]", "Adds a new app at /second.");
        browser.type("#app-name", Keys.END, "?");
        browser.awaitText("#effect", "cannot be an app's name");
        browser.awaitPresent("#confirm:disabled");
        browser.type("#app-name", Keys.BACK_SPACE, "  ");
        browser.press("#confirm");

        berth.awaitText("/second/version", "1");
    }

    @Test
    void aFileThatIsNoWarCannotBeConfirmed() {
        browser.dropFile("notes.txt", new byte[1]);
        browser.awaitText("dialog[open]", "This is not a .war file.");
        browser.awaitPresent("#confirm:disabled");
        browser.type("#app-name", Keys.ESCAPE);
        browser.awaitAbsent("dialog[open]");
    }

    @Test
    void aRefusalShowsItsCauseAsTextAndTheOldVersionKeepsServing() throws IOException {
        serve("fragile", TestApp.version("1"), 1);
        String markup = "<img id=injected src=icon.svg>";
        TestApp broken = TestApp.version("2").onStart("throw new IllegalStateException(\"" + markup + "\");");
        browser.dropFile("fragile.war", broken.zip());
        browser.awaitText("dialog[open]", "Replaces fragile#1");
        browser.press("#confirm");

        browser.awaitText(".notice.bad", markup);
        browser.awaitText(row("fragile"), "#1", "serving", "Refused", markup);
        browser.awaitText("[data-retired='fragile#2']", "never served");
        browser.awaitAbsent("#injected");
        assertThat(berth.text("/fragile/version")).isEqualTo("1");
        browser.press(".notice.bad button");
        browser.awaitAbsent(".notice");
    }

    @Test
    void aReloadKeepsTheFocusIsMarkedInTheChartsAndUnloadsWhileThePageWatches() throws IOException {
        serve("again", TestApp.version("1"), 1);
        browser.press(button("again", "reload"));

        browser.awaitText(row("again") + " h3", "again#2");
        browser.awaitText("[data-loader='again#2']", "serving", "WEB-INF/classes");
        browser.awaitText("#memory .metaspace .mark", "again#2 serving");
        browser.awaitText("#memory .classes .mark", "again#2 serving");
        browser.awaitText("[data-retired='again#1']", "unloaded");
        browser.awaitAbsent("[data-loader='again#1']");
        assertThat(browser.evaluate("document.activeElement.ariaLabel")).isEqualTo("Reload again");
    }

    @Test
    void rollsBackAndUndeploysAfterAskingFirst() throws IOException {
        serve("back", TestApp.version("1"), 1);
        serve("back", TestApp.version("2"), 2);
        browser.press(button("back", "rollback"));
        browser.awaitText("dialog[open]", "Roll back back?", "Release 1");
        browser.press("#confirm");
        browser.awaitText(row("back"), "#3", "rolled back");
        assertThat(berth.text("/back/version")).isEqualTo("1");

        browser.press(row("back") + " .toggle");
        browser.press(button("back", "undeploy"));
        browser.awaitText("dialog[open]", "Undeploy back?", "/back stops answering");
        browser.press("#confirm");
        browser.awaitText(".notice.good", "back undeployed");
        browser.awaitAbsent(row("back"));
        berth.awaitStatus("/back/version", 404);
    }

    @Test
    void showsTheChainOfALeakWithItsCulprit() throws IOException {
        serve("held", TestApp.version("1").against(REGISTRY).onStart("lib.Registry.ALL.add(this);"), 1);
        serve("held", TestApp.version("2"), 2);

        browser.awaitText("#leaks", "held#1", "What to do");
        browser.awaitText("#leaks .culprit", "ALL", "likely culprit");
        browser.awaitText("[data-loader='shared#1'] + ul [data-loader='held#1']", "retained");
    }

    @Test
    void findsAShadowedClassAndAsksAgainAfterARedeploy() throws IOException {
        TestApp ownPrice = new TestApp().source("package lib; public class Price { int cents; }");
        serve("shadow", TestApp.version("1").lib("price-2.jar", ownPrice), 1);
        browser.choose("#which-app option[value=shadow]");

        browser.press("#conflicts");
        browser.awaitText("#answer", "price-2.jar shadows", "registry.jar", "lib.Price differs");
        browser.type("#which-name", "lib.Price", Keys.ENTER);
        browser.awaitText("#answer", "not loaded yet", "shadow#1", "price-2.jar", "Shadows", "registry.jar");

        serve("shadow", TestApp.version("2"), 2);
        browser.awaitText("#answer dd:first-of-type", "shared#1", "registry.jar");

        serve("other", TestApp.version("1").lib("price-3.jar", ownPrice), 1);
        browser.choose("#which-app option[value=other]");
        browser.awaitText("#answer", "other#1", "price-3.jar");
    }

    @Test
    void fitsAPhoneAndFollowsTheColourScheme() throws IOException {
        serve("anappwithanamethatismuchtoolongforthescreenofanytelephone", TestApp.version("1"), 1);
        String background = "getComputedStyle(document.body).backgroundColor";
        Object light = browser.evaluate(background);

        browser.emulate(360, 740, "dark");
        berth.await(() -> {
            assertThat(browser.evaluate(background)).isNotEqualTo(light);
            assertThat(browser.evaluate("innerWidth")).isEqualTo(360L);
            assertThat((Long) browser.evaluate("document.documentElement.scrollWidth"))
                    .isLessThanOrEqualTo(360);
        });
    }

    @Test
    void aLinkWorksOnceAndANewOneSignsTheSameTabIn() throws IOException {
        browser.evaluate("sessionStorage.clear()");
        browser.awaitText("#signed-out", "berth console");
        String link = newLink();
        browser.go(link);
        browser.awaitPresent("#apps");
        assertThat(browser.evaluate("location.hash + document.cookie + localStorage.length"))
                .isEqualTo("0");

        browser.evaluate("sessionStorage.clear()");
        browser.open(link);
        browser.awaitText("#signed-out", "berth console");
        browser.awaitAbsent("#apps");
    }

    /** Drops the app into the home, and waits until the page has noticed. */
    private static void serve(String app, TestApp version, int generation) throws IOException {
        berth.drop(app, version);
        browser.awaitText(row(app) + " h3", app + "#" + generation);
    }

    private static String row(String app) {
        return "[data-app='" + app + "']";
    }

    private static String button(String app, String action) {
        return row(app) + " [data-action=" + action + "]";
    }

    private static String newLink() throws IOException {
        String token = Files.readString(berth.home.resolve("data/.admin/token")).strip();
        return RestAssured.given()
                .header("Authorization", "Bearer " + token)
                .post("http://127.0.0.1:" + berth.adminPort() + "/api/console")
                .then()
                .statusCode(200)
                .extract()
                .path("url");
    }
}
