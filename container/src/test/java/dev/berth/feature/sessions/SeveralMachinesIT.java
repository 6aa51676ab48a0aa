package dev.berth.feature.sessions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import dev.berth.junit.internal.BerthProcess.Result;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two Berths that keep their sessions in one PostgreSQL. */
class SeveralMachinesIT {
    private static Postgres database;
    private static Berth left;
    private static Berth right;
    private static String rightPort;

    @BeforeAll
    static void start(@TempDir Path databaseFolder, @TempDir Path leftHome, @TempDir Path rightHome) throws Exception {
        database = new Postgres(databaseFolder);
        left = node(leftHome);
        right = node(rightHome);
        rightPort = String.valueOf(Programs.freePort());
        // Nodes may start before the database does, and then both want to make the table.
        left.start();
        right.start("--port", rightPort);
        left.awaitLog("is unavailable: Connection to 127.0.0.1:");
    }

    private static Berth node(Path home) throws Exception {
        Berth node = new Berth(home)
                .settings(
                        "session-database=" + database.url(),
                        "session-sweep-time=500ms",
                        "drain-time=10m",
                        "access-log-dir=logs");
        Shop.addUser(node);
        return node;
    }

    @BeforeEach
    void bothReachTheDatabase() throws Exception {
        database.start();
        deploy("probe", "v1", Shop.version("v1"));
        for (Berth node : List.of(left, right)) {
            node.await(() -> new Visitor(node, "probe").does("add"));
        }
    }

    @AfterAll
    static void stop() throws Exception {
        for (Berth node : new Berth[] {left, right}) {
            if (node != null) {
                node.close();
            }
        }
        if (database != null) {
            database.stop();
        }
    }

    @Test
    void behindNginxEveryAcknowledgedUpdateSurvivesARollingDeployAKillAndADatabaseRestart(@TempDir Path folder)
            throws Exception {
        deploy("shop", "v1", Shop.withLogin("v1"));
        try (Nginx nginx = new Nginx(folder, left.port(), right.port())) {
            left.await(() -> assertThat(nginx.pidFile()).exists());
            Visitor user = new Visitor(() -> nginx.url("/shop"));
            user.tries("add");
            user.sendsPassword();
            assertThat(user.does("add")).isEqualTo("v1 1");
            String war = Files.write(
                            folder.resolve("shop.war"), Shop.withLogin("v2").zip())
                    .toString();

            Clicks clicks = new Clicks(left, user, "add");
            try (clicks) {
                for (Berth node : List.of(left, right)) {
                    clicks.awaitMore();
                    Result result = node.cli("deploy", war);
                    assertThat(result.exit()).as(result.all()).isZero();
                    node.awaitLog("shop#1 unloaded");
                }
                clicks.awaitMore();
                assertThat(clicks.failures).isEmpty();

                right.kill();
                clicks.awaitMore();
                right.start("--port", rightPort);
                clicks.awaitMore();

                database.stop();
                left.await(() -> assertThat(clicks.failures).contains("status 503"));
                database.start();
                clicks.awaitMore();
            }

            // A lost update would be handed out twice. One that failed may have been saved, and leaves a gap.
            List<Integer> seen = List.copyOf(clicks.acknowledged);
            assertThat(seen).isSorted().doesNotHaveDuplicates().doesNotContain(1);
            assertThat(clicks.failures).allMatch(failure -> failure.matches("status 50[23]|.*IOException.*"));
            for (Berth node : List.of(left, right)) {
                Visitor direct = user.at(node, "shop");
                node.await(() -> assertThat(direct.does("who")).startsWith("ada true"));
                node.await(() -> assertThat(Integer.parseInt(direct.does("peek").replace("v2 ", "")))
                        .isGreaterThanOrEqualTo(seen.get(seen.size() - 1)));
            }
        }
    }

    @Test
    void withStickyRoutingConcurrentUpdatesAllCountAcrossSwitches() throws Exception {
        Shop.deploy(left, "sticky", "v0");
        Visitor user = new Visitor(left, "sticky");
        user.does("add");

        Clicks clicks = new Clicks(left, user, "add", "add", "add-async", "add-async");
        try (clicks) {
            for (int version = 1; version <= 3; version++) {
                Shop.deploy(left, "sticky", "v" + version);
                clicks.awaitMore();
            }
        }

        int last = clicks.acknowledged.size() + 1;
        assertThat(clicks.failures).isEmpty();
        assertThat(clicks.acknowledged.stream().sorted().toList())
                .isEqualTo(IntStream.rangeClosed(2, last).boxed().toList());
        Shop.deploy(right, "sticky", "v3");
        assertThat(user.at(right, "sticky").does("peek")).isEqualTo("v3 " + last);
    }

    @Test
    void ofTwoOverlappingUpdatesOnDifferentNodesTheLaterFailsButAReadNeverDoes() throws Exception {
        deploy("race", "v1", Shop.version("v1"));
        Visitor user = new Visitor(left, "race");
        user.does("add");
        Visitor onRight = user.at(right, "race");

        Visitor.Held read = user.begins("shared", left);
        assertThat(onRight.does("add")).isEqualTo("v1 2");
        assertThat(user.does("peek")).isEqualTo("v1 2");
        assertThat(read.release().statusCode()).isEqualTo(200);

        Visitor.Held update = user.begins("add", left);
        assertThat(onRight.does("add")).isEqualTo("v1 3");
        assertRefused(update.release(), "Another request changed your session");
        assertThat(user.does("add")).isEqualTo("v1 4");
    }

    @Test
    void whileTheDatabaseIsDownNothingIsAcknowledgedOrReplaced() throws Exception {
        deploy("outage", "v1", Shop.version("v1"));
        Visitor user = new Visitor(left, "outage");
        user.does("add");
        String cookie = user.cookie;
        Visitor.Held update = user.begins("add", left);
        Visitor.Held flushed = user.begins("add?flush", left);
        Visitor leaver = new Visitor(left, "outage");
        leaver.does("add");
        Visitor.Held logout = leaver.begins("end", left);

        database.stop();

        String unavailable = "The session database is unavailable";
        assertRefused(update.release(), unavailable);
        assertRefused(logout.release(), unavailable);
        assertThatThrownBy(flushed::release).hasCauseInstanceOf(IOException.class);
        assertRefused(user.tries("peek"), unavailable);
        assertRefused(user.tries("add"), unavailable);
        assertRefused(new Visitor(left, "outage").tries("add"), unavailable);
        assertThat(user.does("version")).isEqualTo("v1");
        assertThat(user.get("/login.html").body()).isEqualTo("Who are you?");
        Shop.deploy(left, "outage", "v2");
        left.awaitLog("outage#1 unloaded");

        database.start();
        left.await(() -> assertThat(user.does("peek")).isEqualTo("v2 1"));
        assertThat(user.cookie).isEqualTo(cookie);
        assertThat(left.log() + right.log()).doesNotContain(Postgres.PASSWORD);
    }

    @Test
    void aSaveThatFailsIsLoggedAndCountedAsTheErrorThatTheClientGot() throws Exception {
        deploy("unsaved", "v1", Shop.version("v1"));
        Visitor.Held update = new Visitor(left, "unsaved").begins("add", left);

        database.stop();

        HttpResponse<String> refusal = update.release();
        assertRefused(refusal, "The session database is unavailable");
        left.await(() -> assertThat(left.cli("status", "unsaved").out())
                .contains("answered 503: The session database is unavailable"));
        try (Stream<Path> logs = Files.list(left.home.resolve("logs"))) {
            Path log = logs.max(Comparator.naturalOrder()).orElseThrow();
            String line = "/unsaved/.*add.* HTTP/1.1\" 503 " + refusal.body().length() + " ";
            left.await(() -> assertThat(log).content().containsPattern(line));
        }
    }

    @Test
    void aNodeOnAnOlderVersionKeepsWhatItCannotRead() throws Exception {
        Shop.deploy(left, "mixed", "v2", Shop.version("v2").source(Shop.COUPON));
        Shop.deploy(right, "mixed", "v1");
        Visitor user = new Visitor(left, "mixed");
        List.of("add", "coupon?name=gift", "coupon?name=used").forEach(user::does);
        Visitor onRight = user.at(right, "mixed");

        assertThat(onRight.does("add")).isEqualTo("v1 2");
        assertThat(onRight.does("names")).isEqualTo("[cart]");
        onRight.does("remove?name=used");

        assertThat(user.does("names")).isEqualTo("[cart, gift]");
        assertThat(right.log()).containsOnlyOnce("attribute \"gift\": the class app.Coupon is missing");
    }

    @Test
    void aNewIdALogoutAndAnExpiryHoldOnEveryNode() throws Exception {
        deploy("ends", "v1", Shop.version("v1"));
        Visitor user = new Visitor(left, "ends");
        user.does("add");
        Visitor oldId = user.at(right, "ends");
        oldId.does("add");

        user.does("renew");
        assertThat(oldId.does("peek")).isEqualTo("v1 no session");
        user.at(right, "ends").does("end");
        assertThat(user.does("peek")).isEqualTo("v1 no session");

        List.of("add", "lasts?seconds=1").forEach(user::does);
        left.await(() -> assertThat(Shop.events(left, "ends") + " " + Shop.events(right, "ends"))
                .containsOnlyOnce("destroyed with 1"));
        left.await(() -> assertThat(database.number("select count(*) from berth_sessions where contextPath = 'ends'"))
                .isZero());
    }

    @Test
    void aRowOfFormatOneOpensAndALaterFormatIsNotTakenForAnEmptySession() throws Exception {
        Shop.deploy(left, "formats", "v1");
        Visitor user = new Visitor(left, "formats");
        for (String format : List.of("01", "02")) {
            database.number("""
                    insert into berth_sessions
                    values ('%s', 'formats', '0.0.0.0', '', 1, 1, 1, 0, 1, 0, -1, decode('%s', 'hex')) returning 1
                    """.formatted(format.repeat(16), format + FormatTest.ATTRIBUTES.substring(2)));
        }

        user.cookie = "JSESSIONID=" + "01".repeat(16);
        assertThat(user.does("shared")).isEqualTo("true");
        assertThat(user.does("peek")).isEqualTo("v1 [tea]");
        user.cookie = "JSESSIONID=" + "02".repeat(16);
        assertRefused(user.tries("peek"), "Your session cannot be read");
    }

    private static void deploy(String app, String version, TestApp content) throws IOException {
        right.drop(app, content);
        Shop.deploy(left, app, version, content);
        right.awaitText("/" + app + "/do/version", version);
    }

    private static void assertRefused(HttpResponse<String> response, String why) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(503);
        assertThat(response.body()).contains(why);
        assertThat(response.headers().firstValue("Set-Cookie")).isEmpty();
    }
}
