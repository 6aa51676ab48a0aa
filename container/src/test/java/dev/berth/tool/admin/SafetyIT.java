package dev.berth.tool.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.nullValue;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import io.restassured.response.Response;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SafetyIT {
    private static final List<String> REPORTS =
            List.of("status", "leaks", "loaders", "history", "releases", "name", "which", "conflicts");
    private static final List<String> ACTIONS =
            List.of("deploy", "undeploy", "reload", "rollback", "stop", "start", "patch", "console");

    private static Berth berth;
    private static AdminPort admin;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home)
                .settings("admin-names=berth.test", "console-link-time=10m")
                .start();
        admin = new AdminPort(berth);
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void everythingButHealthNeedsAToken() {
        String token = admin.token("token");
        for (String wrong : List.of("", "x", token.substring(1), token + "0")) {
            REPORTS.forEach(name -> admin.with(wrong).get("/api/" + name).then().statusCode(401));
            ACTIONS.forEach(
                    name -> admin.with(wrong).post("/api/" + name).then().statusCode(401));
        }
        for (String path :
                List.of("/", "/metrics", "/index.html", "/page/guess/", "/health/", "/health/../api/status")) {
            admin.anyone().get(path).then().statusCode(401).header("WWW-Authenticate", containsString("Bearer"));
        }
        admin.anyone()
                .cookie("token", token)
                .queryParam("token", token)
                .get("/api/status")
                .then()
                .statusCode(401);
        admin.anyone().get("/health/live").then().statusCode(200);
        admin.anyone().get("/health/ready").then().statusCode(200);
    }

    @Test
    void theMetricsTokenReadsMetricsAndNothingElse() {
        String token = admin.token("metrics-token");

        admin.with(token).get("/metrics").then().statusCode(200);
        REPORTS.forEach(name -> admin.with(token).get("/api/" + name).then().statusCode(403));
        ACTIONS.forEach(name -> admin.with(token).post("/api/" + name).then().statusCode(403));
        admin.with(token).post("/api/sign-in").then().statusCode(403);
    }

    @Test
    void thePortIsOnLoopbackAndItsTokensArePrivateAndNeverLogged() throws IOException {
        String ticket = link().getFragment();
        String browser = admin.ok(admin.with(ticket).post("/api/sign-in")).getString("token");
        admin.with(admin.token("token") + "0").get("/api/status").then().statusCode(401);

        assertThat(berth.log())
                .contains("the admin port is http://127.0.0.1:")
                .doesNotContain(admin.token("token"), admin.token("metrics-token"), ticket, browser);
        for (String file : List.of("token", "metrics-token")) {
            assertThat(Files.getPosixFilePermissions(berth.home.resolve("data/.admin/" + file)))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @Test
    void aConsoleLinkWorksOnceAndSetsNoCookie() {
        URI link = link();
        admin.anyone()
                .get(link.getPath())
                .then()
                .statusCode(200)
                .contentType("text/html")
                .header("Content-Security-Policy", containsString("frame-ancestors 'none'"));
        admin.with(link.getFragment()).get("/api/status").then().statusCode(403);

        Response signIn = admin.with(link.getFragment()).post("/api/sign-in");
        String browser = admin.ok(signIn).getString("token");

        assertThat(signIn.cookies()).isEmpty();
        assertThat(browser).isNotEqualTo(admin.token("token"));
        admin.with(browser).get("/api/status").then().statusCode(200);
        admin.with(browser).post("/api/console").then().statusCode(403);
        admin.with(link.getFragment()).post("/api/sign-in").then().statusCode(401);
    }

    @Test
    void anotherSitesPageIsRefusedEvenWithTheToken() {
        for (String origin : List.of("https://elsewhere.test", berth.url(""), "null")) {
            admin.owner().header("Origin", origin).get("/api/status").then().statusCode(403);
            admin.anyone()
                    .header("Origin", origin)
                    .header("Access-Control-Request-Method", "POST")
                    .options("/api/deploy")
                    .then()
                    .statusCode(403)
                    .header("Access-Control-Allow-Origin", nullValue());
        }
        admin.owner()
                .header("Sec-Fetch-Site", "same-site")
                .get("/api/status")
                .then()
                .statusCode(403);
        admin.owner()
                .header("Origin", "http://127.0.0.1:" + berth.adminPort())
                .get("/api/status")
                .then()
                .statusCode(200);
    }

    @Test
    void aForeignHostIsRefusedExceptForProbes() {
        for (String host : List.of("elsewhere.test", "localhost.elsewhere.test:8081", "192.0.2.1")) {
            admin.owner().header("Host", host).get("/api/status").then().statusCode(403);
            admin.anyone().header("Host", host).get(link().getPath()).then().statusCode(403);
            admin.anyone().header("Host", host).get("/health/ready").then().statusCode(200);
        }
        for (String host : List.of("localhost:9000", "[::1]:9000", "Berth.test")) {
            admin.owner().header("Host", host).get("/api/status").then().statusCode(200);
        }
    }

    @Test
    void aNameCannotEscapeDeploy() throws IOException {
        byte[] war = TestApp.version("1").zip();
        String absolute = berth.home.resolve("escaped").toString();

        for (String name :
                List.of("../escaped", absolute, "..\\escaped", "..", ".admin", "x##/../escaped", "a#..#b", "a\0")) {
            admin.post("deploy", name, war).then().statusCode(422);
            admin.post("undeploy", name).then().statusCode(404);
        }

        assertThat(List.of(berth.home.toFile().list())).noneMatch(name -> name.contains("escaped"));
        assertThat(admin.get("status").getString("apps.name")).doesNotContain("escaped", "..", ".admin");
    }

    @Test
    void namesAndMessagesStayText() {
        String name = "<b>\"quoted\" 1";
        admin.deploy(name, TestApp.version("1"));
        TestApp forger = new TestApp().onStart("throw new IllegalStateException(\"x\\nforged 1\\u001b[2J\");");

        admin.post("deploy", name, forger.zip())
                .then()
                .statusCode(422)
                .contentType("application/json")
                .header("X-Content-Type-Options", "nosniff");
        admin.post("deploy", "y\nforged 2", forger.zip()).then().statusCode(422);

        assertThat(admin.owner().get("/metrics").asString())
                .contains("berth_generation{app=\"<b>\\\"quoted\\\" 1\"} 1.0");
        assertThat(berth.log()).contains("forged 1").doesNotContain("\nforged", "\033");
    }

    private static URI link() {
        return URI.create(admin.ok(admin.owner().post("/api/console")).getString("url"));
    }
}
