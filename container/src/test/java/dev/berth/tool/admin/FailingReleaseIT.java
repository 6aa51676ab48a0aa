package dev.berth.tool.admin;

import static dev.berth.tool.admin.Releases.bad;
import static dev.berth.tool.admin.Releases.good;
import static dev.berth.tool.admin.Releases.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Load;
import dev.berth.junit.internal.BerthProcess.Result;
import io.restassured.path.json.JsonPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Releases that start and then fail. Each test has apps of its own. */
class FailingReleaseIT {
    private static Berth berth;
    private static AdminPort admin;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home).start();
        admin = new AdminPort(berth);
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void aWorseReleaseIsMarkedAndNotRolledBackAndAReloadDoesNotClearIt() throws Exception {
        admin.deploy("worse", good("1"));
        request(berth, "/worse/work", 20);
        admin.deploy("worse", bad("2"));
        request(berth, "/worse/work", 20);

        berth.awaitLog("worse#2 is failing: ", "against 0 of 20 requests in #1");
        assertThat(berth.cli("status").out()).containsPattern("worse +failing");
        assertThat(admin.owner().get("/metrics").asString()).contains("berth_failing{app=\"worse\"} 1");
        assertThat(berth.text("/worse/version")).isEqualTo("2");

        admin.ok(admin.post("reload", "worse"));
        request(berth, "/worse/work", 20);
        berth.awaitLog("worse#3 is failing: ");
        berth.await(() -> assertThat(admin.verdict("worse#2")).isEqualTo("unloaded"));
    }

    @Test
    void aFewErrorsOrAPredecessorThatFailedAlikeRaiseNoAlarm() throws Exception {
        admin.deploy("few", good("1"));
        admin.deploy("few", good("2"));
        request(berth, "/few/work?fail", 5);
        admin.deploy("alike", bad("1"));
        request(berth, "/alike/work", 30);
        admin.deploy("alike", bad("2"));
        request(berth, "/alike/work", 30);

        assertThat(admin.app("few")).containsEntry("state", "serving");
        assertThat(berth.cli("status", "alike").out())
                .contains("most requests end with a 5xx")
                .doesNotContain("failing");
    }

    @Test
    void aReloadAfterTheFirstErrorsDoesNotMakeABadReleaseItsOwnMeasure() {
        admin.deploy("reflex", good("1"));
        admin.deploy("reflex", bad("2"));
        request(berth, "/reflex/work", 9);
        admin.ok(admin.post("reload", "reflex"));
        request(berth, "/reflex/work", 10);

        berth.awaitLog("reflex#3 is failing");
    }

    @Test
    void answersThatAreCutOffCountAndMadeUpMethodsDoNot() {
        admin.deploy(
                "cut",
                good("1")
                        .file("a.txt", "")
                        .servlet("Cut", "/cut", "out.print(1); out.flush(); throw new IllegalStateException();"));
        berth.given().request("FOO", "/cut/a.txt").then().statusCode(501);
        assertThatThrownBy(() -> berth.get("/cut/cut")).isInstanceOf(IOException.class);

        berth.await(() -> assertThat(admin.get("status", Map.of("app", "cut")).getMap("apps[0].traffic"))
                .containsEntry("requests", 2)
                .containsEntry("errors", 1));
    }

    @Test
    void exceptionsOfAsyncTasksErrorPagesAndJspsAreKeptWithTheirTraces() {
        admin.deploy(
                "kinds",
                good("1")
                        .servlet("Task", "/task", """
         AsyncContext async = request.startAsync();
         async.setTimeout(200);
         async.start(() -> { throw new ArithmeticException("in a task"); });""")
                        .servlet("Teapot", "/teapot", "response.sendError(418);")
                        .servlet("Page", "/page", "throw new ArithmeticException(\"in an error page\");")
                        .webXml("<error-page><error-code>418</error-code><location>/page</location></error-page>")
                        .file(
                                "throws.jsp",
                                "<%@page errorPage='sorry.jsp'%><% if (true) throw new ArithmeticException(\"in a JSP\"); %>")
                        .file("sorry.jsp", "<%@page isErrorPage='true'%>sorry")
                        .file("broken.jsp", "<% int count = \"text\"; %>")
                        .file("other.jsp", "<% missing(); %>"));
        List.of("task", "teapot", "throws.jsp", "broken.jsp", "other.jsp")
                .forEach(path -> request(berth, "/kinds/" + path, 3));

        berth.await(() -> {
            JsonPath status = admin.get("status", Map.of("app", "kinds"));
            assertThat(status.getList("errors.count")).containsExactly(3, 3, 3, 3, 3);
            assertThat(status.getString("errors.trace"))
                    .contains("in a task", "in an error page", "in a JSP", "Type mismatch");
        });
        assertThat(berth.log()).containsOnlyOnce("in a task");
    }

    @ParameterizedTest
    @CsvSource({"rerun, 2, replaced no other release", "hotfix, 3, fails most of its requests"})
    void aWatchFailsButGoesNoFurtherBackThanWhatItReplaced(String app, String version, String message)
            throws Exception {
        admin.deploy(app, good("1"));
        admin.deploy(app, bad("2"));
        request(berth, "/" + app + "/work", 15);
        byte[] war = bad(version).zip();
        var deploy = new FutureTask<>(() ->
                admin.owner().queryParams("app", app, "watch", "3s").body(war).post("/api/deploy"));
        new Thread(deploy).start();
        while (!deploy.isDone()) {
            berth.get("/" + app + "/work");
        }

        assertThat(deploy.get().statusCode()).isEqualTo(422);
        assertThat(deploy.get().asString()).contains(message);
        assertThat(berth.text("/" + app + "/version")).isEqualTo(version);
    }

    @Test
    void theMarkGoesWhenTheErrorsDo() {
        admin.deploy("cold", good("1"));
        admin.deploy("cold", good("2"));
        request(berth, "/cold/work?fail", 10);
        berth.awaitLog("cold#2 is failing");

        try (Load load = new Load(berth, "/cold/work", 2)) {
            berth.awaitLog("cold#2 has recovered");
        }
        assertThat(admin.app("cold")).containsEntry("state", "serving");
    }

    @Test
    void deployWithWatchRollsAFailingReleaseBackAndExitsWith1(@TempDir Path folder) throws Exception {
        admin.deploy("watched", good("1"));
        Path war = Files.write(folder.resolve("watched.war"), bad("2").zip());
        var deploy = new FutureTask<>(() -> berth.cli("deploy", war.toString(), "--watch", "10m"));
        new Thread(deploy).start();
        berth.awaitLog("watched#2 is watched for 600 s");
        request(berth, "/watched/work", 15);

        assertThat(deploy.get().exit()).isEqualTo(1);
        assertThat(deploy.get().err())
                .contains("watched#2 is failing", "rolled back, and watched#3 serves release 1, version 1");
        assertThat(berth.text("/watched/work")).isEqualTo("1");

        Files.write(war, good("3").zip());
        Result lasted = berth.cli("deploy", war.toString(), "--watch", "200ms");
        assertThat(lasted.exit()).isZero();
        assertThat(lasted.out()).contains("watched#4 serving", "had no request");
        assertThat(berth.cli("deploy", war.toString(), "--watch", "60").exit()).isEqualTo(2);
    }

    @Test
    void aWatchEndsWhenItsReleaseIsReplaced() throws Exception {
        admin.deploy("overtaken", good("1"));
        byte[] war = good("2").zip();
        var deploy = new FutureTask<>(() -> admin.owner()
                .queryParams("app", "overtaken", "watch", "10m")
                .body(war)
                .post("/api/deploy"));
        new Thread(deploy).start();
        berth.awaitLog("overtaken#2 is watched");
        admin.deploy("overtaken", bad("3"));
        request(berth, "/overtaken/work", 15);

        assertThat(deploy.get().asString()).contains("replaced or stopped before its watch ended");
        berth.awaitLog("overtaken#3 is failing");
        admin.ok(admin.post("reload", "overtaken"));
        assertThat(berth.text("/overtaken/version")).isEqualTo("3");
    }

    @Test
    void theSettingWatchesEveryDropButNotTheReleaseThatComesBack() throws Exception {
        berth.appSettings("guarded", "watch-time=10m");
        admin.deploy("guarded", good("1"));
        berth.drop("guarded", bad("2")).awaitText("/guarded/version", "2");
        request(berth, "/guarded/work", 15);

        berth.awaitText("/guarded/version", "1");
        assertThat(admin.get("releases", Map.of("app", "guarded")).getString("entries[0].cause"))
                .isEqualTo("watch");
        assertThat(berth.log()).doesNotContain("guarded#3 is watched");
    }

    @Test
    void equalErrorsAreLoggedOnceAndCountedAndStayText() throws Exception {
        admin.deploy(
                "noisy",
                good("1\u001b[31m")
                        .servlet("Busy", "/busy/*", "response.sendError(503);")
                        .servlet("Handled", "/handled", """
                request.setAttribute("framework.error", new ArithmeticException("handled"));
                response.setStatus(500);"""));
        for (int i = 0; i < 100; i++) {
            berth.get("/noisy/work/" + i + ";jsessionid=secret?fail=%0Aforged%1B[31m" + i);
        }
        berth.get("/noisy/busy/1");
        berth.get("/noisy/busy/2");
        berth.get("/noisy/handled");

        berth.await(() -> assertThat(admin.get("status", Map.of("app", "noisy")).getList("errors.count"))
                .containsExactlyInAnyOrder(1, 2, 100));
        String status = berth.cli("status", "noisy").out();
        assertThat(status)
                .contains(
                        "100 times in #1",
                        "GET /noisy/work/99: java.lang.IllegalStateException: no stock",
                        "app.Work.run",
                        "answered 503",
                        "ArithmeticException: handled");
        assertThat(berth.log()).containsOnlyOnce("noisy#1//app.Work.run").contains("that is 100 times");
        assertThat(status + berth.log()).doesNotContain("\nforged", "\u001b", "secret");

        admin.ok(admin.post("undeploy", "noisy"));
        berth.await(() -> assertThat(admin.verdict("noisy#1")).isEqualTo("unloaded"));
    }
}
