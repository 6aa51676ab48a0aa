package dev.berth.feature.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HandOverIT {
    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        berth = new Berth(home)
                .settings("session-sweep-time=100ms", "drain-time=10m", "idle-time=10m", "undeploy-time=200ms");
        Shop.addUser(berth);
        berth.appSettings("trials", "stop-first=true").start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void aSessionPassesWholeAndNoListenerHearsOfAnEnd() throws Exception {
        Shop.deploy(berth, "whole", "v1");
        Visitor user = new Visitor(berth, "whole");
        user.does("add");
        user.does("share");

        Shop.deploy(berth, "whole", "v2");
        berth.awaitLog("whole#1 unloaded");

        assertThat(user.does("add")).isEqualTo("v2 2");
        assertThat(user.does("shared")).isEqualTo("true");
        assertThat(Shop.events(berth, "whole")).containsOnly("v1 created", "v1 passivated", "v2 activated");
    }

    @Test
    void concurrentUpdatesAllCountAcrossTwentyFiveSwitches() throws Exception {
        Shop.deploy(berth, "busy", "v0");
        Visitor user = new Visitor(berth, "busy");
        user.does("add");

        Clicks clicks = new Clicks(berth, user, "add", "add", "add-async", "add-async", "add-async");
        try (clicks) {
            for (int version = 1; version <= 25; version++) {
                Shop.deploy(berth, "busy", "v" + version);
                clicks.awaitMore();
            }
        }

        int last = clicks.acknowledged.size() + 1;
        assertThat(clicks.failures).isEmpty();
        assertThat(clicks.acknowledged.stream().sorted().toList())
                .isEqualTo(IntStream.rangeClosed(2, last).boxed().toList());
        berth.awaitLog(IntStream.rangeClosed(1, 25)
                .mapToObj(generation -> "busy#" + generation + " unloaded")
                .toArray(String[]::new));
        assertThat(user.does("peek")).isEqualTo("v25 " + last);
    }

    @Test
    void aSlowRequestKeepsItsUserOnItsGenerationWhileSeveralDrain() throws Exception {
        Shop.deploy(berth, "slow", "v1");
        Visitor first = new Visitor(berth, "slow");
        Visitor second = new Visitor(berth, "slow");
        Visitor idle = new Visitor(berth, "slow");
        List.of(first, second, idle).forEach(user -> user.does("add-by-accessor"));
        Visitor.Held inV1 = first.begins("add", berth);
        Shop.deploy(berth, "slow", "v2");
        Visitor.Held inV2 = second.begins("add-async", berth);
        Shop.deploy(berth, "slow", "v3");

        assertThat(first.does("add")).isEqualTo("v1 2");
        assertThat(second.does("add")).isEqualTo("v2 2");
        assertThat(idle.does("add")).isEqualTo("v3 2");
        assertThat(inV2.release().body()).isEqualTo("v2 3");
        assertThat(inV1.release().body()).isEqualTo("v1 3");

        berth.awaitLog("slow#1 unloaded", "slow#2 unloaded");
        assertThat(first.does("add")).isEqualTo("v3 4");
        assertThat(second.does("add")).isEqualTo("v3 4");
    }

    @Test
    void whatCannotPassIsNamedOnceAndTheRestSurvives() throws Exception {
        Shop.deploy(berth, "partly", "v1", Shop.version("v1").source(Shop.COUPON));
        List<Visitor> users = List.of(new Visitor(berth, "partly"), new Visitor(berth, "partly"));
        for (Visitor user : users) {
            List.of("add", "share", "coupon?name=coupon", "socket?name=line-" + users.indexOf(user))
                    .forEach(user::does);
        }

        Shop.deploy(berth, "partly", "v2", Shop.version("v2").source(Shop.COUPON.replace("int", "long")));
        berth.awaitLog("partly#1 unloaded");

        for (Visitor user : users) {
            assertThat(user.does("names")).isEqualTo("[basket, cart]");
            assertThat(user.does("shared")).isEqualTo("true");
        }
        assertThat(berth.log())
                .containsOnlyOnce("partly#1 cannot pass on the session attribute \"line-")
                .contains("java.net.Socket is not serialisable")
                .containsOnlyOnce(
                        "partly#2 cannot read the session attribute \"coupon\": the class app.Coupon has changed");
    }

    @Test
    void aLoginPassesAtEachOfItsSteps() throws Exception {
        Shop.deploy(berth, "members", "v1", Shop.withLogin("v1"));
        Visitor user = new Visitor(berth, "members");
        assertThat(user.post("/do/who", "name=posted").join().statusCode()).isBetween(302, 303);
        Visitor beforeLogin = user.at(berth, "members");

        Shop.deploy(berth, "members", "v2", Shop.withLogin("v2"));
        assertThat(user.sendsPassword().headers().firstValue("Location").orElseThrow())
                .endsWith("/members/do/who");
        Shop.deploy(berth, "members", "v3", Shop.withLogin("v3"));

        // Unlike a browser, Java 17's client sends Content-Length: 0 with a GET, and Jetty then looks for no form.
        String page = berth.given()
                .header("Cookie", user.cookie)
                .get("/members/do/who")
                .asString();
        assertThat(page).isEqualTo("ada true posted");
        assertThat(beforeLogin.tries("who").statusCode()).isBetween(302, 303);
        berth.awaitLog("members#1 unloaded", "members#2 unloaded");
    }

    @Test
    void anEndedOrRenamedSessionDoesNotComeBack() throws Exception {
        Shop.deploy(berth, "ended", "v1");
        Visitor gone = new Visitor(berth, "ended");
        Visitor renamed = new Visitor(berth, "ended");
        gone.does("add");
        renamed.does("add");
        Visitor oldId = renamed.at(berth, "ended");

        Shop.deploy(berth, "ended", "v2");
        gone.does("end");
        renamed.does("renew");
        Shop.deploy(berth, "ended", "v3");

        assertThat(gone.does("peek")).isEqualTo("v3 no session");
        assertThat(oldId.does("peek")).isEqualTo("v3 no session");
        assertThat(renamed.does("peek")).isEqualTo("v3 1");
    }

    @Test
    void sessionsOutlastARefusedVersionAStopFirstRedeployAndAVanishedDrop() throws Exception {
        Shop.deploy(berth, "trials", "v1");
        Visitor user = new Visitor(berth, "trials");
        user.does("add");

        berth.drop("trials", Shop.version("bad").onStart("throw new IllegalStateException();"));
        berth.awaitLog("trials#2 refused");
        assertThat(user.does("add")).isEqualTo("v1 2");

        Shop.deploy(berth, "trials", "v2");
        assertThat(user.does("add")).isEqualTo("v2 3");

        Files.delete(berth.home.resolve("deploy/trials.war"));
        berth.awaitLog("trials undeployed");
        Shop.deploy(berth, "trials", "v3");
        assertThat(user.does("add")).isEqualTo("v3 4");
    }

    @Test
    void aRefusedVersionDoesNotDisturbTheOneThatServes() throws Exception {
        Shop.deploy(berth, "refused", "v1");
        Visitor user = new Visitor(berth, "refused");
        user.does("add");

        berth.drop("refused", Shop.version("bad").onStart("throw new IllegalStateException();"));
        berth.awaitLog("refused#2 refused");

        assertThat(user.does("add")).isEqualTo("v1 2");
        assertThat(Shop.events(berth, "refused")).containsExactly("v1 created");
    }

    @Test
    void sessionsExpireUnaskedAndTheListenersHearOfIt() throws Exception {
        Shop.deploy(berth, "expiry", "v1");
        Visitor passed = new Visitor(berth, "expiry");
        passed.does("add");
        Visitor.Held last = passed.begins("lasts?seconds=1", berth);
        Shop.deploy(berth, "expiry", "v2");
        last.release();
        Visitor live = new Visitor(berth, "expiry");
        List.of("add", "add", "lasts?seconds=1").forEach(live::does);

        berth.await(() -> assertThat(Shop.events(berth, "expiry"))
                .containsOnlyOnce("v2 destroyed with 1", "v2 destroyed with 2"));
        assertThat(passed.does("peek")).isEqualTo("v2 no session");
        assertThat(live.does("peek")).isEqualTo("v2 no session");
    }

    @Test
    void theCookieIsHttpOnlyAndLaxUnlessTheAppSaysOtherwise() throws Exception {
        TestApp own = Shop.version("v1", """
                <session-config><cookie-config>
                  <name>OWN</name><http-only>false</http-only>
                  <attribute><attribute-name>SameSite</attribute-name><attribute-value>Strict</attribute-value></attribute>
                </cookie-config></session-config>""");
        Shop.deploy(berth, "plain", "v1");
        Shop.deploy(berth, "own", "v1", own);

        assertThat(berth.get("/plain/do/add").header("Set-Cookie"))
                .matches("JSESSIONID=[0-9A-F]{32}; Path=/plain; HttpOnly; SameSite=Lax");
        assertThat(berth.get("/own/do/add").header("Set-Cookie")).matches("OWN=\\w+; Path=/own; SameSite=Strict");
    }

    @Test
    void anIdIsGoodOnlyInItsOwnAppAndAlsoInTheUrl() throws Exception {
        String tracking =
                "<session-config><tracking-mode>COOKIE</tracking-mode><tracking-mode>URL</tracking-mode></session-config>";
        Shop.deploy(berth, "mine", "v1", Shop.version("v1", tracking));
        Shop.deploy(berth, "yours", "v1");
        Visitor user = new Visitor(berth, "mine");
        user.does("add");
        Visitor elsewhere = user.at(berth, "yours");

        assertThat(elsewhere.does("add")).isEqualTo("v1 1");
        assertThat(elsewhere.cookie).isNotEqualTo(user.cookie);

        Visitor.Held slow = user.begins("add", berth);
        Shop.deploy(berth, "mine", "v2", Shop.version("v2", tracking));
        assertThat(berth.text("/mine/do/add;" + user.cookie.replace("JSESSIONID", "jsessionid")))
                .isEqualTo("v1 2");
        assertThat(slow.release().body()).isEqualTo("v1 3");
    }
}
