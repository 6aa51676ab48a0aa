package dev.berth.tool.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import dev.berth.junit.internal.BerthProcess.Result;
import io.restassured.path.json.JsonPath;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands against a running server. */
class CommandsIT {
    private static final TestApp SHARED = cart("shared")
            .source("package lib; public class Registry { public static final List<Object> ALL = new ArrayList<>(); }");

    private static Berth berth;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home).lib("shared.jar", SHARED).start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void deployBreakRollBackPatchReloadAndUndeploy() throws Exception {
        assertThat(done("deploy", war("shop.war", TestApp.version("1")))).contains("shop#1 serving /shop");
        done("deploy", war("shop-2.0.war", TestApp.version("2")), "--name", "shop");
        assertThat(berth.text("/shop/version")).isEqualTo("2");

        TestApp broken = new TestApp().onStart("throw new IllegalStateException(\"no \\u001b[2Jdatabase\");");
        Result refused = berth.cli("deploy", war("shop##3.war", broken));
        assertThat(refused.exit()).isOne();
        assertThat(refused.err()).contains("Sending shop", "database").doesNotContain("\033");
        assertThat(done("status"))
                .containsPattern("shop +serving +/shop +2 +\\d+ (s|min) +\\d +0")
                .contains("shop: the latest version was refused", "database")
                .doesNotContain("\033");

        assertThat(done("rollback", "shop")).contains("shop#4 serving");
        assertThat(berth.text("/shop/version")).isEqualTo("1");

        Path fix = Files.write(
                folder.resolve("Version.class"),
                TestApp.version("fixed").classes().get("app/Version.class"));
        assertThat(done("patch", "shop", fix.toString())).contains("shop#4 patched: app.Version");
        assertThat(berth.text("/shop/version")).isEqualTo("fixed");
        assertThat(done("status")).contains("rolled back to release 1; patched: app.Version");

        assertThat(JsonPath.from(done("reload", "shop", "--json")).getInt("generation"))
                .isEqualTo(5);
        assertThat(done("undeploy", "shop")).contains("shop undeployed");
        assertThat(berth.get("/shop/version").statusCode()).isEqualTo(404);
    }

    @Test
    void aDirectoryIsDeployedWithoutItsHiddenFilesOrWhatItLinksToOutside() throws Exception {
        Path site = TestApp.version("1").file(".env", "private").writeTo(folder.resolve("site"));
        Files.createSymbolicLink(site.resolve("inside.txt"), Path.of("WEB-INF/../index.txt"));
        Files.writeString(site.resolve("index.txt"), "public");
        Path outside = Files.writeString(folder.resolve("outside.txt"), "private");
        Files.createSymbolicLink(site.resolve("outside.txt"), outside);

        Result result = berth.cli("deploy", site + "/");

        assertThat(result.exit()).as(result.all()).isZero();
        assertThat(result.err()).contains("outside.txt is left out");
        assertThat(berth.text("/site/version")).isEqualTo("1");
        assertThat(berth.text("/site/inside.txt")).isEqualTo("public");
        assertThat(berth.get("/site/.env").statusCode()).isEqualTo(404);
        assertThat(berth.get("/site/outside.txt").statusCode()).isEqualTo(404);
    }

    @Test
    void aUrlIsFetchedAndCheckedAgainstItsDigest() throws Exception {
        byte[] war = TestApp.version("fetched").zip();
        String digest =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(war));
        HttpServer releases = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        releases.createContext("/latest/", exchange -> {
            exchange.getResponseHeaders().add("Location", "/blob");
            exchange.sendResponseHeaders(302, -1);
            exchange.close();
        });
        releases.createContext("/blob", exchange -> {
            exchange.sendResponseHeaders(200, war.length);
            exchange.getResponseBody().write(war);
            exchange.close();
        });
        releases.start();
        try {
            String site = "http://ci:secret@127.0.0.1:" + releases.getAddress().getPort();
            String url = site + "/latest/remote.war?key=secret";

            assertThat(failed("deploy", site + "/absent.war"))
                    .contains("answered 404")
                    .doesNotContain("secret");
            assertThat(failed("deploy", url, "--sha256", "0".repeat(64)))
                    .contains(digest)
                    .doesNotContain("secret");
            assertThat(berth.home.resolve("deploy/remote.war")).doesNotExist();

            done("deploy", url, "--sha256", digest);
            assertThat(berth.text("/remote/version")).isEqualTo("fetched");
        } finally {
            releases.stop(0);
        }
    }

    @Test
    void findAShadowedClass() throws Exception {
        done("deploy", war("twice.war", new TestApp().lib("cart.jar", cart("own"))));

        assertThat(done("which", "twice", "lib.Cart"))
                .containsSubsequence("WEB-INF/lib/cart.jar (twice#1)", "shadows", "shared.jar (shared#1)", "not yet");
        assertThat(failed("which", "twice", "no.Such")).contains("twice sees no class no.Such");
        assertThat(done("conflicts", "twice"))
                .containsSubsequence("cart.jar (twice#1) wins over", "shared.jar", "differs  lib.Cart");
    }

    @Test
    void readALeak() throws Exception {
        assertThat(done("leaks")).contains("No loader is retained");
        done("deploy", war("leaky.war", new TestApp().against(SHARED).onStart("lib.Registry.ALL.add(this);")));
        done("reload", "leaky");
        assertThat(failed("leaks")).contains("leaky#1 retained").containsPattern("ALL.*likely culprit");
        assertThat(done("loaders"))
                .containsSubsequence("bootstrap", "`- platform", "`- application", "berth.jar", "`- shared#1")
                .containsPattern("- leaky#1 +retained +\\d");
        assertThat(JsonPath.from(done("status", "--json")).getMap("retired.find { it.app == 'leaky' }"))
                .containsEntry("generation", 1)
                .containsEntry("verdict", "retained");
    }

    @Test
    void aRemoteServerNeedsItsUrlAndToken() throws Exception {
        String url = "http://localhost:" + berth.adminPort();
        String token = berth.home.resolve("data/.admin/token").toString();
        try (Berth elsewhere = new Berth(folder)) {
            assertThat(elsewhere
                            .cli("console", "--url", url, "--token-file", token)
                            .out())
                    .matches(url + "/page/\\w+/#\\w+\\R");
            assertThat(berth.cli("status", "--url", url).exit()).isEqualTo(2);
            assertThat(elsewhere
                            .env("BERTH_TOKEN", "wrong")
                            .cli("status", "--url", url)
                            .err())
                    .contains("refused the token")
                    .hasLineCount(1);
        }
    }

    @Test
    void aMistakeIsOneLine() throws Exception {
        assertThat(failed("reload", "nope")).contains("no app nope").hasLineCount(1);
        assertThat(failed("deploy", "absent.war"))
                .contains("no file or directory absent.war")
                .hasLineCount(1);
        assertThat(failed("deploy", folder.toString(), "--name", "empty"))
                .contains("WEB-INF")
                .hasLineCount(1);
    }

    private static TestApp cart(String word) {
        return new TestApp().source("package lib; public class Cart { String word = \"" + word + "\"; }");
    }

    private String war(String name, TestApp app) throws IOException {
        return Files.write(folder.resolve(name), app.zip()).toString();
    }

    private static String done(String... words) throws Exception {
        Result result = berth.cli(words);
        assertThat(result.exit()).as(result.all()).isZero();
        return result.out();
    }

    private static String failed(String... words) throws Exception {
        Result result = berth.cli(words);
        assertThat(result.exit()).as(result.all()).isOne();
        return result.all();
    }
}
