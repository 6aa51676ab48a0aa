package dev.berth.tool.admin;

import static dev.berth.tool.admin.Releases.bad;
import static dev.berth.tool.admin.Releases.good;
import static dev.berth.tool.admin.Releases.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;

import dev.berth.core.config.Sha256;
import dev.berth.e2e.Berth;
import dev.berth.e2e.Load;
import dev.berth.junit.internal.BerthProcess.Result;
import io.restassured.path.json.JsonPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The journal, rollbacks, and taking an app out of service. */
class HistoryIT {
    private Berth berth;
    private AdminPort admin;

    @BeforeEach
    void start(@TempDir Path home) throws IOException {
        berth = new Berth(home).start();
        admin = new AdminPort(berth);
    }

    @AfterEach
    void stop() {
        berth.close();
    }

    @Test
    void anOnlyReleaseIsOfferedJustAfterAnUndeploy() throws Exception {
        admin.deploy("shop", good("1.0"));
        admin.ok(admin.post("reload", "shop"));
        assertThat(berth.cli("history", "shop").out()).contains("current").doesNotContain("berth rollback");

        admin.ok(admin.post("undeploy", "shop"));
        assertThat(berth.cli("history", "shop").out()).contains("berth rollback shop --to N");
    }

    @Test
    void afterTwoBadReleasesAndARestartTheHistoryLeadsBackToTheGoodOne() throws Exception {
        byte[] war = good("1.0").zip();
        admin.ok(admin.owner()
                .queryParams("app", "shop", "file", "shop-1.0.war")
                .body(war)
                .post("/api/deploy"));
        request(berth, "/shop/work", 20);
        admin.deploy("shop", bad("1.1"));
        request(berth, "/shop/work", 20);
        admin.deploy("shop", bad("1.2"));
        request(berth, "/shop/work", 20);
        berth.await(() ->
                assertThat(history("shop").getList("entries.verdict")).containsExactly(null, "unloaded", "unloaded"));
        berth.stop();
        berth.start();

        JsonPath history = history("shop");
        assertThat(history.getList("entries.generation")).containsExactly(4, 3, 2, 1);
        assertThat(history.getList("entries.cause")).containsExactly("launch", "deploy", "deploy", "deploy");
        assertThat(history.getList("entries.outcome")).containsExactly("serving", "served", "failing", "served");
        assertThat(history.getList("entries.release")).containsExactly(3, 3, 2, 1);
        assertThat(history.getList("entries.version")).containsExactly("1.2", "1.2", "1.1", "1.0");
        assertThat(history.getList("entries.errors")).containsExactly(0, 20, 20, 0);
        assertThat(history.getList("entries.verdict")).containsExactly(null, null, "unloaded", "unloaded");
        assertThat(history.getString("entries[2].trace")).contains("no stock", "app.Work.run");
        assertThat(history.getString("entries[2].order")).contains("beside shop#1");
        assertThat(history.getMap("entries[3]"))
                .containsEntry("file", "shop-1.0.war")
                .containsEntry("sha256", Sha256.of(war));
        assertThat(berth.cli("history", "shop").out())
                .contains(
                        "1.0 (0123456)",
                        "shop-1.0.war",
                        "shop#2 was failing: 20 of 20 requests",
                        "returns to release 2",
                        "--to N");

        try (Load load = new Load(berth, "/shop/version", 2)) {
            assertThat(berth.cli("rollback", "shop").out())
                    .contains("shop#5 serving", "release 2, version 1.1", "It was failing");
            assertThat(berth.cli("rollback", "shop").out())
                    .contains("shop#6 serving", "release 1, version 1.0", "from shop-1.0.war");
            load.awaitMore();
        }
        assertThat(berth.text("/shop/work")).isEqualTo("1.0");
        admin.post("rollback", "shop").then().statusCode(422).body("problem", containsString("no earlier release"));
        assertThat(berth.cli("status").out()).contains("1.0 (0123456)", "rolled back to release 1");
        assertThat(berth.log()).containsPattern("shop#6 serving /shop, started in \\d+ ms, version 1.0 \\(0123456\\)");
        assertThat(admin.owner().get("/metrics").asString())
                .containsPattern("berth_release_info\\{app=\"shop\",.*release=\"1\",version=\"1.0\"} 1");

        assertThat(berth.cli("rollback", "shop", "--to", "3").exit()).isZero();
        assertThat(berth.text("/shop/version")).isEqualTo("1.2");
        assertThat(admin.app("shop")).containsEntry("rolledBack", false);
    }

    @Test
    void refusalsAreRecordedAndNoNumberIsUsedTwiceAfterAKill() throws Exception {
        admin.deploy("shop", good("1"));
        admin.post(
                        "deploy",
                        "shop",
                        good("2")
                                .onStart("throw new IllegalStateException(\"no licence\");")
                                .zip())
                .then()
                .statusCode(422);
        admin.post("deploy", "shop", new byte[100]).then().statusCode(422);
        berth.await(
                () -> assertThat(admin.get("status").getList("retired.served")).containsExactly(false));
        berth.drop("shop", good("3").onStart("System.out.println(\"hanging\"); Thread.sleep(600_000);"));
        berth.awaitLog("hanging");
        berth.kill();
        berth.drop("shop", good("4")).start();

        JsonPath history = history("shop");
        assertThat(history.getList("entries.generation")).containsExactly(4, 3, null, 2, 1);
        assertThat(history.getList("entries.outcome"))
                .containsExactly("serving", "interrupted", "refused", "refused", "served");
        assertThat(history.getString("entries[2].sha256")).isEqualTo(Sha256.of(new byte[100]));
        assertThat(berth.cli("history", "shop", "--traces").out())
                .contains("shop#2 was refused", "no licence", "at shop#2//app.OnStart.run");
        assertThat(berth.cli("rollback", "shop", "--to", "2").err()).contains("shop#2 never served");
        assertThat(berth.cli("rollback", "shop", "--to", "9").err()).contains("no number 9");
        assertThat(berth.cli("history", "../shop").exit()).isEqualTo(1);
        assertThat(berth.cli("history", "shpo").err()).contains("There is no app shpo");
    }

    @Test
    void theJournalIsBoundedButKeepsTheEntriesOfKeptReleasesAndSurvivesADamagedFile() throws Exception {
        admin.deploy("shop", good("1"));
        admin.deploy("shop", good("2"));
        for (int i = 0; i < 105; i++) {
            admin.post("deploy", "shop", new byte[1]).then().statusCode(422);
        }
        berth.stop();
        Path folder = berth.home.resolve("data/shop/history");
        assertThat(folder.toFile().list()).hasSize(102);
        Files.write(folder.resolve("000107.properties"), new byte[50]);
        berth.start();

        assertThat(berth.log()).contains("000107.properties is left out", "shop#4 serving");
        assertThat(berth.cli("rollback", "shop", "--to", "1").exit()).isZero();
        assertThat(berth.text("/shop/version")).isEqualTo("1");
    }

    /** Never change this entry: operators have such files. */
    @Test
    void format1OfTheJournalAndOfAStopOpens() throws Exception {
        berth.stop();
        berth.put("data/shop/history/000007.properties", """
       #Sat Jan 02 13:36:43 UTC 2027
       format=1
       time=1798897003000
       cause=deploy
       generation=12
       last-generation=12
       outcome=failing
       release=9
       file=caf\\u00E9.war
       snapshot=d89ad4d628489cbf8c16788dfd812b01
       version=1.4
       requests=96
       errors=48
       trace=java.lang.Error\\: one\\n\\tat two
       verdict=retained
       """.getBytes(UTF_8));
        berth.put("data/shop/stopped", new byte[0]).drop("shop", good("2")).start();

        assertThat(admin.app("shop")).containsEntry("state", "stopped");
        assertThat(history("shop").getMap("entries[0]"))
                .containsAllEntriesOf(Map.of(
                        "time",
                        1798897003000L,
                        "cause",
                        "deploy",
                        "outcome",
                        "failing",
                        "release",
                        9,
                        "file",
                        "caf\u00e9.war",
                        "version",
                        "1.4",
                        "requests",
                        96,
                        "errors",
                        48,
                        "trace",
                        "java.lang.Error: one\n\tat two",
                        "verdict",
                        "retained"));
        assertThat(admin.ok(admin.post("start", "shop")).getInt("generation")).isEqualTo(13);
    }

    @Test
    void editsToPagesPushNoReleaseOutAndAnUndeployKeepsThemAll() throws Exception {
        berth.stop();
        berth.settings("keep-snapshots=2").dropDirectory("shop", good("1")).start();
        berth.dropDirectory("shop", good("2")).awaitText("/shop/version", "2");
        for (int i = 0; i < 3; i++) {
            berth.put("deploy/shop/page.txt", ("edit " + i).getBytes(UTF_8)).awaitText("/shop/page.txt", "edit " + i);
        }
        admin.ok(admin.post("rollback", "shop"));
        assertThat(berth.text("/shop/version")).isEqualTo("1");
        admin.ok(admin.post("undeploy", "shop"));
        berth.stop();
        berth.start();

        assertThat(history("shop").getList("entries.outcome"))
                .containsExactly("undeployed", "served", "served", "served");
        assertThat(history("shop").getList("entries.edits")).containsExactly(0, 0, 3, 0);
        admin.post("deploy", "shop", new byte[1]).then().statusCode(422);
        berth.awaitStatus("/shop/version", 404);
        assertThat(berth.cli("rollback", "shop").err()).contains("not deployed", "--to");
        assertThat(berth.cli("rollback", "shop", "--to", "1").out()).contains("shop#4 serving", "release 1");
        assertThat(berth.cli("rollback", "shop", "--to", "2").exit()).isZero();
        assertThat(berth.text("/shop/page.txt")).isEqualTo("edit 2");
    }

    @Test
    void aRollbackCancelsAHangingHotfixGetsPastBrokenSettingsAndHoldsWhenTheyAreMended() throws Exception {
        admin.deploy("shop", good("1"));
        admin.deploy("shop", bad("2"));
        berth.drop("shop", good("3").onStart("System.out.println(\"hanging\"); Thread.sleep(600_000);"))
                .awaitLog("hanging");
        berth.appSettings("shop", "nonsense=1");

        assertThat(berth.cli("rollback", "shop").out()).contains("shop#4 serving /shop, version 1");

        berth.appSettings("shop", "param.mended=true").awaitLog("shop#5 serving");
        assertThat(berth.text("/shop/version")).isEqualTo("1");
        assertThat(history("shop").getString("entries.find { it.generation == 3 }.outcome"))
                .isEqualTo("cancelled");
    }

    @Test
    void reloadRestartsWhatServesWhileABrokenWarLiesInDeploy() throws Exception {
        admin.deploy("shop", good("1"));
        berth.drop("shop", good("2").onStart("throw new IllegalStateException(\"no licence\");"))
                .awaitLog("shop#2 refused");

        Result reload = berth.cli("reload", "shop");

        assertThat(reload.exit()).isZero();
        assertThat(reload.out()).contains("shop#3 serving /shop, version 1", "still refused", "no licence");
    }

    @Test
    void aStoppedAppAnswers503UntilItIsStartedAndKeepsItsSessions() throws Exception {
        String visits = """
                HttpSession session = request.getSession();
                session.setAttribute("n", session.isNew() ? 1 : (Integer) session.getAttribute("n") + 1);
                out.print(session.getAttribute("n"));""";
        berth.drop("ROOT", good("root"));
        admin.deploy("shop", good("1").servlet("Visits", "/visits", visits));
        Map<String, String> cookies = berth.get("/shop/visits").cookies();

        assertThat(berth.cli("stop", "shop").out()).contains("shop is stopped");
        assertThat(berth.get("/shop/version").statusCode()).isEqualTo(503);
        berth.await(() -> assertThat(admin.verdict("shop#1")).isEqualTo("unloaded"));
        admin.post("reload", "shop").then().statusCode(422).body("problem", containsString("is stopped"));
        admin.deploy("shop", good("2").servlet("Visits", "/visits", visits));
        berth.stop();
        berth.start();
        assertThat(berth.get("/shop/version").statusCode()).isEqualTo(503);
        assertThat(admin.app("shop")).containsEntry("state", "stopped");
        assertThat(admin.owner().get("/metrics").asString()).contains("berth_stopped{app=\"shop\"} 1");

        assertThat(berth.cli("start", "shop").out()).contains("shop#2 serving /shop, version 2");
        assertThat(history("shop").getList("entries.outcome"))
                .containsExactly("serving", "deferred", "stopped", "served");
        assertThat(berth.given().cookies(cookies).get("/shop/visits").asString())
                .isEqualTo("2");
        assertThat(berth.cli("start", "shop").out()).contains("shop#2 serving");

        admin.ok(admin.post("stop", "shop"));
        admin.ok(admin.post("rollback", "shop"));
        assertThat(berth.get("/shop/version").statusCode()).isEqualTo(503);
        admin.ok(admin.post("start", "shop"));
        assertThat(berth.text("/shop/version")).isEqualTo("1");
    }

    @Test
    void aRefusedLibAndARefusedFirstDeployShowUntilTheyAreMendedOrCleared() throws Exception {
        admin.post("deploy", "first", new byte[1]).then().statusCode(422);
        berth.stop();
        berth.put("lib/torn.jar", new byte[10]).start();
        admin.post("deploy", "first", new byte[1]).then().statusCode(422);

        assertThat(berth.cli("status").out()).contains("lib/ was refused", "torn.jar", "first was refused");

        admin.ok(admin.post("undeploy", "first"));
        Files.delete(berth.home.resolve("lib/torn.jar"));
        berth.await(() -> assertThat(admin.get("status").getList("troubles")).isEmpty());
    }

    private JsonPath history(String app) {
        return admin.get("releases", Map.of("app", app));
    }
}
