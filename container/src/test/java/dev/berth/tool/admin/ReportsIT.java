package dev.berth.tool.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Gate;
import dev.berth.e2e.TestApp;
import io.restassured.path.json.JsonPath;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportsIT {
    private static final TestApp SHARED = cart("shared")
            .source("package lib; public class Registry { public static final List<Object> ALL = new ArrayList<>(); }");

    private static Berth berth;
    private static AdminPort admin;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home).lib("shared.jar", SHARED).start();
        admin = new AdminPort(berth);
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void statusShowsRequestsInFlightAndSessions() throws Exception {
        Gate gate = new Gate(berth);
        admin.deploy("busy", new TestApp().servlet("Slow", "/slow", "request.getSession();" + gate.code()));

        CompletableFuture<String> slow = CompletableFuture.supplyAsync(() -> berth.text("/busy/slow"));

        berth.await(() -> assertThat(admin.app("busy"))
                .containsAllEntriesOf(
                        Map.of("path", "/busy", "state", "serving", "generation", 1, "requests", 1, "sessions", 1))
                .containsEntry("problem", null)
                .containsKey("ageSeconds"));
        gate.open();
        slow.get();
        berth.await(() -> assertThat(admin.app("busy")).containsEntry("requests", 0));
    }

    @Test
    void whichNamesTheWinnerAndWhatItShadowsAndLoadsNothing() {
        admin.deploy("asked", new TestApp().lib("cart.jar", cart("own")).servlet("Use", "/use", "new lib.Cart();"));

        for (int asked = 0; asked < 2; asked++) {
            assertThat(which("asked", "lib.Cart").getMap(""))
                    .containsAllEntriesOf(Map.of(
                            "kind", "class",
                            "loader", "asked#1",
                            "source", "WEB-INF/lib/cart.jar",
                            "loaded", false));
        }
        assertThat(which("asked", "lib.Cart").getList("shadows.loader")).containsExactly("shared#1");
        assertThat(which("asked", "lib.Cart").getString("rule")).contains("own files first");
        berth.text("/asked/use");
        assertThat(which("asked", "lib.Cart").getBoolean("loaded")).isTrue();
        assertThat(which("asked", "cart.properties").getString("kind")).isEqualTo("resource");
        assertThat(which("asked", "java.lang.Thread").getMap(""))
                .containsAllEntriesOf(Map.of("loader", "bootstrap", "loaded", true));
        assertThat(which("asked", "dev.berth.tool.cli.Main").getBoolean("found"))
                .isFalse();
    }

    @Test
    void conflictsAreGroupedByPairOfJars() {
        admin.deploy("twice", new TestApp().lib("cart.jar", cart("own")));

        JsonPath answer = admin.get("conflicts", Map.of("app", "twice"));

        assertThat(answer.getList("conflicts.winner")).containsExactly("WEB-INF/lib/cart.jar");
        assertThat(answer.getString("conflicts[0].shadowed")).endsWith("shared.jar");
        assertThat(answer.getList("conflicts[0].classes")).containsExactly("lib.Cart", "lib.Item");
        assertThat(answer.getList("conflicts[0].differing")).containsExactly("lib.Cart");
    }

    @Test
    void aLeakShowsInLeaksTheTreeAndTheMetrics() {
        admin.deploy("leaky", new TestApp().against(SHARED).onStart("lib.Registry.ALL.add(this);"));
        admin.deploy("leaky", TestApp.version("2").lib("cart.jar", cart("own")));
        berth.await(() -> assertThat(admin.verdict("leaky#1")).isEqualTo("retained"));
        // The generations that other tests retired must be out of the way.
        berth.await(() -> assertThat(admin.get("status").getList("retired.findAll { it.verdict != 'unloaded' }.name"))
                .containsExactly("leaky#1"));

        JsonPath leaks = admin.get("leaks");
        assertThat(leaks.getList("leaks.name")).containsExactly("leaky#1");
        assertThat(leaks.getList("leaks[0].chain", String.class).get(leaks.getInt("leaks[0].culprit")))
                .contains("ALL");

        JsonPath tree = admin.get("loaders");
        String shared = "children[0].children[0].children[0]";
        assertThat(List.of("name", "children[0].name", "children[0].children[0].name", shared + ".name"))
                .map(tree::getString)
                .containsExactly("bootstrap", "platform", "application", "shared#1");
        assertThat(tree.getInt("classes")).isGreaterThan(500);
        assertThat(tree.getString(shared + ".children.find { it.name == 'leaky#1' }.state"))
                .isEqualTo("retained");
        assertThat(tree.getList(shared + ".children.find { it.name == 'leaky#2' }.classPath"))
                .contains("WEB-INF/lib/cart.jar");

        assertThat(metrics()).contains("berth_loaders_retained 1.0");
    }

    @Test
    void historyHasSamplesAndMarksDeployments() {
        long before = admin.get("history").getLong("now");
        admin.deploy("marked", TestApp.version("1"));

        berth.await(() -> {
            JsonPath since = admin.get("history", Map.of("since", String.valueOf(before)));
            assertThat(since.getList("deployments.app")).containsExactly("marked");
            assertThat(since.getList("samples")).isNotEmpty();
            assertThat(since.getLong("samples[0].time")).isGreaterThan(before);
            assertThat(since.getLong("samples[0].metaspace")).isGreaterThan(1 << 20);
            assertThat(since.getInt("samples[0].classes")).isGreaterThan(1000);
        });
        admin.owner()
                .queryParam("since", "yesterday")
                .get("/api/history")
                .then()
                .statusCode(400);
    }

    @Test
    void metricsCountRequestsErrorsAndDeploymentsAcrossGenerations() {
        admin.deploy("counted", TestApp.version("1"));
        berth.text("/counted/version");
        admin.deploy("counted", TestApp.version("2").servlet("Fail", "/fail", "throw new IOException();"));
        berth.text("/counted/version");
        berth.get("/counted/fail");
        berth.get("/counted/absent");
        admin.post("deploy", "counted", new byte[10]).then().statusCode(422);

        berth.await(() -> assertThat(metrics())
                .contains(
                        "berth_requests_total{app=\"counted\",status=\"2xx\"} 2.0",
                        "berth_requests_total{app=\"counted\",status=\"4xx\"} 1.0",
                        "berth_request_errors_total{app=\"counted\"} 1.0",
                        "berth_request_duration_seconds_bucket{app=\"counted\",le=\"+Inf\"} 4",
                        "berth_deployments_total{app=\"counted\",outcome=\"serving\"} 2.0",
                        "berth_deployments_total{app=\"counted\",outcome=\"refused\"} 1.0",
                        "berth_generation{app=\"counted\"} 2.0",
                        "jvm_memory_pool_used_bytes{pool=\"Metaspace\"}"));
    }

    @Test
    void lookingKeepsNoLoaderAlive() {
        admin.deploy("watched", new TestApp().lib("cart.jar", cart("own")).servlet("Watched", "/", "new lib.Cart();"));
        berth.text("/watched/");
        lookAt("watched");

        admin.deploy("watched", TestApp.version("2"));

        berth.await(() -> {
            lookAt("watched");
            assertThat(admin.verdict("watched#1")).isEqualTo("unloaded");
            assertThat(berth.unloaded("app.Watched")).isOne();
        });
    }

    @Test
    void anUnknownAppOrEndpointIsNamed() {
        admin.owner().get("/api/which?app=nope&name=a.B").then().statusCode(404);
        admin.owner().get("/api/conflicts?app=nope").then().statusCode(404);
        admin.owner().get("/api/nothing").then().statusCode(404);
        admin.owner().get("/api/reload?app=nope").then().statusCode(405).header("Allow", "POST");
    }

    private static void lookAt(String app) {
        List.of("status", "loaders", "leaks", "history", "conflicts", "which")
                .forEach(endpoint -> admin.get(endpoint, Map.of("app", app, "name", "lib.Cart")));
        metrics();
    }

    private static TestApp cart(String word) {
        return new TestApp()
                .source("package lib; public class Cart { String word = \"" + word + "\"; }")
                .source("package lib; public class Item {}")
                .file("cart.properties", word);
    }

    private static JsonPath which(String app, String name) {
        return admin.get("which", Map.of("app", app, "name", name));
    }

    private static String metrics() {
        return admin.with(admin.token("metrics-token"))
                .get("/metrics")
                .then()
                .statusCode(200)
                .extract()
                .asString();
    }
}
