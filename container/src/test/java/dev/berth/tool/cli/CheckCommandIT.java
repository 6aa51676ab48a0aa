package dev.berth.tool.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Published;
import dev.berth.e2e.TestApp;
import dev.berth.junit.internal.BerthProcess.Result;
import io.restassured.path.json.JsonPath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandIT {
    private static final String H2 = "com.h2database:h2:2.3.232";
    private static final TestApp LIBRARY =
            new TestApp().source("package lib; public class Styles { public static Object current; }");
    private static final TestApp SHOP = new TestApp().against(LIBRARY).servlet("Pages", "/*", """
                    System.out.println("the app prints");
                    switch (request.getPathInfo()) {
                        case "/timer" -> new Timer("sweeper", true).schedule(new TimerTask() { public void run() {} }, 0, 1000);
                        case "/style" -> lib.Styles.current = this;
                        case "/broken" -> response.sendError(500);
                        case "/crat" -> response.sendError(404);
                case "/account" -> response.sendRedirect("/shop/login");
                case "/exit" -> System.exit(0);
                        default -> response.setStatus(Integer.parseInt(getServletContext().getInitParameter("status")));
                    }""");

    private Berth berth;
    private Path temp;

    @BeforeEach
    void furnish(@TempDir Path folder) throws Exception {
        temp = Files.createDirectory(folder.resolve("temp"));
        berth = new Berth(folder.resolve("home"))
                .jvm("-Djava.io.tmpdir=" + temp)
                .lib("styles.jar", LIBRARY)
                .appSettings("shop", "param.status=202")
                .put("shop##7.war", SHOP.zip());
    }

    @Test
    void anAppThatUnloadsPassesAndLeavesNothingBehind() throws Exception {
        Result result = berth.cli("check", "shop##7.war", "--strict");

        assertThat(result.out()).matches("GET /: 202\\Rshop#1 unloaded: \\d+ class(es)?\\Rpassed\\R");
        assertThat(result.exit()).isZero();
        assertThat(temp).isEmptyDirectory();
        assertThat(berth.home.resolve("work")).doesNotExist();
    }

    @Test
    void aCureIsNamedAndFailsTheStrictCheck() throws Exception {
        Result result = berth.cli("check", "shop##7.war", "--get", "/timer", "--strict");

        assertThat(result.out())
                .contains("needed the cure timers: stopping timer \"sweeper\"", "Call Timer.cancel", "shop#1 unloaded");
        assertFailed(result, "with --strict, an app must need no cure");
    }

    @Test
    void aCureAloneDoesNotFail() throws Exception {
        SHOP.writeTo(berth.home.resolve("shop"));

        Result result = berth.cli("check", "shop", "--get", "timer", "--json");

        JsonPath report = JsonPath.from(result.out());
        assertThat(report.getBoolean("passed")).isTrue();
        assertThat(report.getString("verdict")).isEqualTo("unloaded");
        assertThat(report.getList("cures.cure")).contains("timers");
        assertThat(result.exit()).isZero();
    }

    @Test
    void aRetainedAppFailsWithItsChain() throws Exception {
        Result result = berth.cli("check", "shop##7.war", "--get", "/style");

        assertThat(result.out()).contains("static lib.Styles.current -> app.Pages   <-- likely culprit");
        assertFailed(result, "the app does not unload");
    }

    @Test
    void aServerErrorFails() throws Exception {
        Result result = berth.cli("check", "shop##7.war", "--get", "/broken", "--get", "/");

        assertThat(result.out()).contains("GET /broken: 500", "GET /: 202");
        assertFailed(result, "a request failed");
    }

    @Test
    void aMistypedPathFails() throws Exception {
        Result result = berth.cli("check", "shop##7.war", "--get", "/crat");

        assertThat(result.out()).contains("GET /crat: 404");
        assertFailed(result, "a request failed");
    }

    @Test
    void aFolderThatWasNeverBuiltFails() throws Exception {
        new TestApp().webXml("").writeTo(berth.home.resolve("webapp"));

        assertFailed(
                berth.cli("check", "webapp"), "the app loaded no class and served no page, so nothing was checked");
    }

    @Test
    void aRedirectAndAnEmptyFrontPagePassWithANote() throws Exception {
        Result redirected = berth.cli("check", "shop##7.war", "--get", "/account");
        Result empty = berth.put("bare.war", TestApp.version("1").zip()).cli("check", "bare.war");

        assertThat(redirected.out()).containsPattern("GET /account: 302, only a redirect to .*/shop/login");
        assertThat(empty.out()).contains("GET /: 404, so little or none of the app's code ran");
        assertThat(List.of(redirected.exit(), empty.exit())).containsOnly(0);
    }

    @Test
    void anAppThatTriesToEndTheProcessFails() throws Exception {
        Result result = berth.cli("check", "shop##7.war", "--get", "/exit");

        assertThat(result.err()).contains("the app prints");
        assertThat(result.out()).contains("GET /exit: 500", "failed: a request failed");
        assertThat(result.exit()).isOne();
    }

    @Test
    void anAppThatDoesNotStartFailsWithItsStackTrace() throws Exception {
        berth.put(
                "bad.war",
                new TestApp()
                        .onStart("throw new IllegalStateException(\"no database\");")
                        .zip());

        Result result = berth.cli("check", "bad.war");

        assertThat(result.err())
                .contains("Its start failed", "IllegalStateException: no database")
                .containsPattern("(?m)^ +at .*contextInitialized\\(")
                .contains("The stack trace is above.")
                .doesNotContain(temp.toString());
        assertThat(result.out()).isEmpty();
        assertThat(result.exit()).isOne();
    }

    @Test
    void anAppsDatabaseIsOpenedOnlyWithAGivenHomeAndAfterSayingSo() throws Exception {
        Path database = berth.home.resolve("live.mv.db");
        berth.put("shop.war", TestApp.version("1").libs(Published.jars(H2)).zip())
                .appSettings("shop", "datasource.jdbc/shop.url=jdbc:h2:" + berth.home.resolve("live"));

        for (Result result : List.of(
                berth.cliWithoutHome("check", "shop.war"), berth.cliWithoutHome("check", "shop.war", "--home", ""))) {
            assertThat(result.err()).contains("does not use", "shop.properties", "with --home");
            assertThat(result.exit()).isZero();
            assertThat(database).doesNotExist();
        }

        Result given = berth.cli("check", "shop.war");

        assertThat(given.err().lines().findFirst().orElseThrow())
                .endsWith("shop.properties, and will open 1 pool: jdbc/shop.");
        assertThat(database).exists();
    }

    @Test
    void aUrlInPlaceOfAPathIsWrongUse() throws Exception {
        Result result = berth.cli("check", "shop##7.war", "--get", "http://127.0.0.1/");

        assertThat(result.err()).contains("give a path within the app");
        assertThat(result.exit()).isEqualTo(2);
    }

    /** A crash exits with 1 too, so the report must end with the reason. */
    private static void assertFailed(Result result, String reason) {
        assertThat(result.out().lines()).as(result.all()).last().isEqualTo("failed: " + reason);
        assertThat(result.exit()).isOne();
    }
}
