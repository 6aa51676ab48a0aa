package dev.berth.junit;

import static io.restassured.RestAssured.get;
import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import dev.berth.junit.internal.BerthProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.testkit.engine.EngineTestKit;

class BerthExtensionIT {
    private static final TestApp LIBRARY =
            new TestApp().source("package lib; public class Styles { public static Object current; }");

    /** Tells where Berth runs. */
    private static final TestApp PROBE = new TestApp()
            .servlet(
                    "Probe",
                    "/",
                    "out.print(ProcessHandle.current().pid() + \" \" + Path.of(\"\").toAbsolutePath().getParent());");

    @TempDir
    static Path temp;

    @RegisterExtension
    final BerthExtension berth = new BerthExtension();

    @Test
    void anAppIsConfiguredRedeployedAndUnloaded() throws Exception {
        berth.jvmOptions("-Dcolour=green")
                .environment("SIZE", "large")
                .appSetting("caf\u00e9", "param.item", "th\u00e9: 1=2")
                .appSetting("caf\u00e9", "default-encoding", "UTF-8")
                .user("ann", "green tea", "buyer");
        TestApp app = TestApp.version("v1").servlet("Show", "/show", """
                request.login("ann", "green tea");
                out.print(System.getProperty("colour") + System.getenv("SIZE") + getServletContext().getInitParameter("item") + request.isUserInRole("buyer"));""");

        DeployedApp shop = berth.deploy("caf\u00e9", war(app));
        assertThat(given().urlEncodingEnabled(false).get(shop.uri("/show")).asByteArray())
                .asString(UTF_8)
                .isEqualTo("greenlargeth\u00e9: 1=2true");
        assertThatThrownBy(shop::assertUnloaded).hasMessageContaining("No generation of caf\u00e9 has been retired");

        shop.redeploy(TestApp.version("v2").writeTo(temp.resolve("directory")));
        shop.redeploy();
        assertThat(given().urlEncodingEnabled(false).get(shop.uri("version")).asString())
                .isEqualTo("v2");
        shop.undeploy();
        shop.assertUnloaded();
        assertThat(berth.log()).contains("#1 unloaded", "#2 unloaded", "#3 unloaded");
    }

    @Test
    void aLeakFailsWithItsChainAndDoesNotCountAgainstTheNextDeployment() throws Exception {
        berth.lib(Files.write(temp.resolve("styles.jar"), LIBRARY.jar()));
        DeployedApp leaky =
                berth.deploy("ROOT", war(new TestApp().against(LIBRARY).onStart("lib.Styles.current = this;")));
        leaky.undeploy();

        assertThatThrownBy(leaky::assertUnloaded)
                .isInstanceOf(AssertionError.class)
                .hasMessageStartingWith("ROOT#1 retained")
                .hasMessageContaining("static lib.Styles.current -> app.OnStart   <-- likely culprit");

        DeployedApp mended = berth.deploy("ROOT", war(TestApp.version("v2")));
        mended.redeploy();
        mended.assertUnloaded();
    }

    @Test
    void aRefusalFailsWithItsCause() throws Exception {
        Path broken = war(new TestApp().onStart("throw new IllegalStateException(\"no database\");"));
        assertThatThrownBy(() -> berth.deploy("shop", broken))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("no database", "app.OnStart.run(");

        DeployedApp shop = berth.deploy("shop", war(TestApp.version("v1")));
        assertThatThrownBy(() -> shop.redeploy(broken))
                .hasMessageContaining("app.OnStart.run(")
                .hasMessageNotContaining("berth-junit-");
        assertThatThrownBy(shop::assertUnloaded).hasMessageContaining("No generation of shop has been retired");
        assertThatThrownBy(() -> shop.redeploy(temp.resolve("absent.war")))
                .hasMessageContaining("absent.war does not exist");
        assertThat(get(shop.uri("/version")).asString()).isEqualTo("v1");
    }

    @Test
    void aWrongSettingIsNamed() throws Exception {
        Path war = war(PROBE);

        assertThatThrownBy(() -> berth.setting("drain-tme", "1s").deploy("shop", war))
                .hasMessageContaining("Did you mean drain-time?");
    }

    @Test
    void nothingOutlivesAFailedTestClass() {
        EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(Failing.class))
                .execute()
                .testEvents()
                .assertStatistics(tests -> tests.failed(2));

        assertThat(Failing.PLACES).hasSize(1).allMatch(BerthExtensionIT::isGone);
    }

    @Test
    void nothingOutlivesAKilledJvm() throws Exception {
        Process tests = new ProcessBuilder(
                        BerthProcess.JAVA,
                        "-Dberth.jar=" + Berth.JAR,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Hanging.class.getName(),
                        war(PROBE).toString())
                .start();
        String place;
        try {
            place = tests.inputReader(UTF_8).readLine();
            assertThat(isGone(place)).isFalse();
        } finally {
            tests.destroyForcibly();
        }

        Awaitility.await().atMost(Berth.PATIENCE).until(() -> isGone(place));
    }

    /** An orphan that nobody reaps still has its id, but no command. */
    private static boolean isGone(String place) {
        String[] parts = place.split(" ", 2);
        return ProcessHandle.of(Long.parseLong(parts[0]))
                        .flatMap(process -> process.info().command())
                        .isEmpty()
                && Files.notExists(Path.of(parts[1]));
    }

    private static Path war(TestApp app) throws IOException {
        return Files.write(Files.createTempFile(temp, "", ".war"), app.zip());
    }

    static class Failing {
        static final Set<String> PLACES = ConcurrentHashMap.newKeySet();

        @RegisterExtension
        static final BerthExtension berth = new BerthExtension();

        @RepeatedTest(2)
        void fails() throws IOException {
            PLACES.add(get(berth.deploy("probe", war(PROBE)).uri("/")).asString());
            throw new IllegalStateException("on purpose");
        }
    }

    static final class Hanging {
        public static void main(String[] arguments) throws Exception {
            System.out.println(get(new BerthExtension()
                            .deploy("probe", Path.of(arguments[0]))
                            .uri("/"))
                    .asString());
            Thread.sleep(Berth.PATIENCE.toMillis());
        }

        private Hanging() {}
    }
}
