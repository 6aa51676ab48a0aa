package dev.berth.core.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Gate;
import dev.berth.e2e.TestApp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A start that hangs, a folder that vanishes and a settings file that breaks leave what is good in place. */
class ResilienceIT {
    private static final String HANG = "new CompletableFuture<>().join();";
    private static final TestApp LIBRARY = new TestApp().source("package lib; public class Prices {}");

    private Berth berth;

    @BeforeEach
    void makeHome(@TempDir Path home) throws Exception {
        berth = new Berth(home).settings("stop-time=30m");
        berth.appSettings("shop", "start-time=30m");
    }

    @AfterEach
    void stop() {
        berth.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "true"})
    void aNewerDropCancelsAStartThatHangs(String stopFirst) throws Exception {
        berth.appSettings("shop", "start-time=30m", "stop-first=" + stopFirst);
        berth.drop("shop", TestApp.version("v1")).start();
        hang();

        berth.drop("shop", TestApp.version("v3")).awaitText("/shop/version", "v3");

        assertThat(berth.log()).contains("shop#2 is cancelled").doesNotContain("refused");
    }

    @Test
    void soDoTheCommandsDeployAndUndeploy() throws Exception {
        berth.start();
        hang();
        Path war = Files.write(
                berth.home.resolve("shop.war"), TestApp.version("v3").zip());

        assertThat(berth.cli("deploy", war.toString()).exit()).isZero();
        assertThat(berth.text("/shop/version")).isEqualTo("v3");

        hang();
        assertThat(berth.cli("undeploy", "shop").exit()).isZero();
        assertThat(berth.get("/shop/version").statusCode()).isEqualTo(404);
    }

    @Test
    void berthIsReadyOnlyWhileAnAppServes() throws Exception {
        berth.drop("shop", TestApp.version("v1").onStart("throw new IOException();"))
                .start();
        assertThat(ready("")).isEqualTo(503);

        berth.drop("blog", TestApp.version("v1"));

        berth.await(() -> assertThat(ready("")).isEqualTo(200));
        assertThat(List.of(ready("?app=blog"), ready("?app=shop"), ready("?app=none")))
                .containsExactly(200, 503, 503);
    }

    @Test
    void aLibThatVanishesChangesNothingNowOrAtTheNextLaunch() throws Exception {
        berth.lib("prices.jar", LIBRARY)
                .drop("shop", TestApp.version("v1").against(LIBRARY).onStart("new lib.Prices();"))
                .start();

        Path away = Files.move(berth.home.resolve("lib"), berth.home.resolve("away"));
        berth.awaitLog("lib/ refused; the apps keep their shared loader.", "lib is missing");
        berth.stop();
        assertThat(berth.log()).doesNotContain("shop#2");

        assertThat(berth.start().text("/shop/version")).isEqualTo("v1");
        assertThat(berth.log()).contains("the apps get its last good copy");
        assertThat(away.resolveSibling("lib")).doesNotExist();
    }

    @Test
    void withoutDeployTheAppsServeAndKeepTheirHistory() throws Exception {
        berth.drop("shop", TestApp.version("v1"))
                .drop("blog", TestApp.version("v1"))
                .start();
        berth.drop("shop", TestApp.version("v2")).awaitText("/shop/version", "v2");
        berth.stop();
        Path away = Files.move(berth.home.resolve("deploy"), berth.home.resolve("away"));
        Files.delete(away.resolve("blog.war"));

        berth.start();
        assertThat(berth.text("/shop/version")).isEqualTo("v2");
        assertThat(berth.text("/blog/version")).isEqualTo("v1");

        Files.move(away, berth.home.resolve("deploy"));
        berth.awaitLog("blog undeployed", "shop#4 serving");
        assertThat(berth.cli("rollback", "shop").exit()).isZero();
        assertThat(berth.text("/shop/version")).isEqualTo("v1");
    }

    @Test
    void aHiddenFileThatEndsInAWordIsPartOfTheDrop() throws Exception {
        String list = "out.print(new TreeSet<>(getServletContext().getResourcePaths(\"/WEB-INF/conf/\")));";
        TestApp app = new TestApp().servlet("Names", "/names", list);
        for (String name : List.of(".env.docker", ".env.prod01", ".app.yml.Xq3fZa")) {
            app.file("WEB-INF/conf/" + name, "");
        }

        berth.dropDirectory("shop", app).start();

        berth.awaitText("/shop/names", "[/WEB-INF/conf/.env.docker, /WEB-INF/conf/.env.prod01]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"no-such-key=1", "health-path=/absent\nhealth-time=1s"})
    void afterARestartAnAppWithBrokenSettingsServesWithItsLastGoodOnes(String broken) throws Exception {
        String show = "out.print(getServletContext().getInitParameter(\"colour\"));";
        berth.env("COLOUR", "gr\u00fcn-secret").appSettings("shop", "param.colour=${env:COLOUR} \u00e9");
        String good = berth.drop("shop", new TestApp().servlet("Show", "/show", show))
                .start()
                .text("/shop/show");
        berth.stop();

        berth.appSettings("shop", broken).start();

        assertThat(berth.text("/shop/show")).contains("secret").isEqualTo(good);
        assertThat(berth.log()).contains("serves with its last good settings");
        assertThat(berth.home.resolve("work/apps/shop/settings.properties"))
                .content()
                .doesNotContain("secret");
        berth.appSettings("shop", "param.colour=red").awaitText("/shop/show", "red");
    }

    private void hang() throws Exception {
        Gate gate = new Gate(berth);
        gate.open();
        berth.drop("shop", TestApp.version("v2").onStart(gate.code() + HANG));
        gate.awaitReached();
    }

    private int ready(String query) {
        return berth.given()
                .port(berth.adminPort())
                .get("/health/ready" + query)
                .statusCode();
    }

    @Test
    void aSignalEndsBerthAlthoughACancelledStartStillHangs() throws Exception {
        berth.drop("shop", TestApp.version("v1")).start();
        hang();
        berth.drop("shop", TestApp.version("v3")).awaitLog("Its start still hangs");

        berth.stop();

        assertThat(berth.exitStatus()).isZero();
    }

    @Test
    void aDropStartsAgainWhereTheCommandThatCancelledItIsRefused() throws Exception {
        berth.drop("shop", TestApp.version("v1")).start();
        Gate gate = new Gate(berth);
        berth.drop("shop", TestApp.version("v2").onStart(gate.code()));
        gate.awaitReached();
        Path bad = Files.write(
                berth.home.resolve("shop.war"),
                TestApp.version("v3").onStart("throw new IOException();").zip());

        assertThat(berth.cli("deploy", bad.toString()).exit()).isNotZero();
        gate.open();

        berth.awaitText("/shop/version", "v2");
    }

    @Test
    void anEditedPageCancelsNoStart() throws Exception {
        berth.start();
        Gate gate = new Gate(berth);
        berth.dropDirectory("shop", TestApp.version("v1").onStart(gate.code() + "Thread.sleep(5000);"));
        gate.awaitReached();

        Files.writeString(berth.home.resolve("deploy/shop/rates.json"), "[]");
        gate.open();

        berth.awaitText("/shop/rates.json", "[]");
        assertThat(berth.log()).doesNotContain("cancelled");
    }
}
