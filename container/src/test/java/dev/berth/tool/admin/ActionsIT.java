package dev.berth.tool.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Gate;
import dev.berth.e2e.Load;
import dev.berth.e2e.TestApp;
import io.restassured.path.json.JsonPath;
import io.restassured.response.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ActionsIT {
    private static Berth berth;
    private static AdminPort admin;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home).lib("shared.jar", shared("old")).start();
        admin = new AdminPort(berth);
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void deployAnswersOnlyOnceTheNewGenerationServes() throws Exception {
        admin.deploy("shop", TestApp.version("1"));
        Gate gate = new Gate(berth);
        TestApp slow = TestApp.version("2").onStart(gate.code());

        CompletableFuture<JsonPath> outcome = CompletableFuture.supplyAsync(() -> admin.deploy("shop", slow));
        berth.await(() -> assertThat(admin.app("shop")).containsEntry("starting", 2));
        assertThat(outcome).isNotDone();
        gate.open();

        assertThat(outcome.get().getString("message")).isEqualTo("shop#2 serving /shop");
        assertThat(berth.text("/shop/version")).isEqualTo("2");
        assertThat(berth.home.resolve("deploy/shop.war")).hasBinaryContent(slow.zip());
    }

    @Test
    void aRefusedVersionLeavesThePreviousDropInPlace() {
        admin.deploy("kept", TestApp.version("1"));

        TestApp broken = TestApp.version("2").onStart("throw new IllegalStateException(\"no database\");");
        admin.post("deploy", "kept", broken.zip())
                .then()
                .statusCode(422)
                .body("problem", containsString("no database"));
        assertThat(admin.app("kept").get("problem")).asString().contains("no database");
        admin.post("deploy", "kept", "no archive".getBytes(UTF_8)).then().statusCode(422);

        assertThat(berth.text("/kept/version")).isEqualTo("1");
        assertThat(berth.home.resolve("deploy/kept.war"))
                .hasBinaryContent(TestApp.version("1").zip());
    }

    @Test
    void aLinkedDropIsSetAsideAndNeverWrittenThrough(@TempDir Path elsewhere) throws IOException {
        Path target = Files.write(
                elsewhere.resolve("release.war"), TestApp.version("1").zip());
        Path link = Files.createSymbolicLink(berth.home.resolve("deploy/linked.war"), target);
        berth.awaitText("/linked/version", "1");

        admin.deploy("linked", TestApp.version("2"));

        assertThat(berth.text("/linked/version")).isEqualTo("2");
        assertThat(Files.isSymbolicLink(link)).isFalse();
        assertThat(target).hasBinaryContent(TestApp.version("1").zip());
    }

    @Test
    void undeployMovesTheDropUnderData() throws IOException {
        berth.dropDirectory("gone", TestApp.version("1").file("only-copy.txt", "precious"));
        berth.awaitText("/gone/version", "1");

        admin.post("undeploy", "gone").then().statusCode(200).body("message", equalTo("gone undeployed"));

        assertThat(berth.get("/gone/version").statusCode()).isEqualTo(404);
        assertThat(berth.home.resolve("deploy/gone")).doesNotExist();
        try (Stream<Path> kept = Files.walk(berth.home.resolve("data/gone"))) {
            assertThat(kept).anyMatch(file -> file.endsWith("only-copy.txt"));
        }
    }

    @Test
    void reloadStartsANewGeneration() {
        admin.deploy("a#b", counter("v1", ""));
        assertThat(berth.text("/a/b/count")).isEqualTo("v1 1");

        admin.post("reload", "a#b").then().statusCode(200).body("generation", equalTo(2));

        assertThat(berth.text("/a/b/count")).isEqualTo("v1 1");
    }

    @Test
    void rollbackReturnsToTheLastSnapshotThatDiffersWithNoFailedRequest() {
        admin.deploy("back", TestApp.version("1"));
        admin.post("rollback", "back").then().statusCode(422).body("problem", containsString("no earlier"));
        admin.deploy("back", TestApp.version("2"));
        admin.ok(admin.post("reload", "back"));

        try (Load load = new Load(berth, "/back/version", 2)) {
            admin.ok(admin.post("rollback", "back"));
            assertThat(berth.text("/back/version")).isEqualTo("1");
            load.awaitMore();
        }
        assertThat(admin.app("back")).containsEntry("rolledBack", true);
    }

    @Test
    void aPatchKeepsStateUntilTheNextGeneration() {
        admin.deploy("hot", counter("v1", ""));
        assertThat(berth.text("/hot/count")).isEqualTo("v1 1");

        admin.ok(patch("hot", counter("fixed", "").classes()));

        assertThat(berth.text("/hot/count")).isEqualTo("fixed 2");
        assertThat(admin.app("hot"))
                .containsEntry("generation", 1)
                .containsEntry("patched", List.of("app.Count", "app.State"));

        admin.ok(admin.post("reload", "hot"));
        assertThat(berth.text("/hot/count")).isEqualTo("v1 1");
        assertThat(admin.app("hot")).containsEntry("patched", List.of());
        berth.await(() -> assertThat(admin.verdict("hot#1")).isEqualTo("unloaded"));
    }

    @Test
    void aPatchReachesAClassThatIsNotLoadedYetAndNamesAChangedInitializer() {
        String source =
                "package app; public class Late { static String a = \"%1$s\"; static String b() { return \"%1$s\"; } }";
        admin.deploy("late", new TestApp().source(source.formatted("old")).servlet("Ask", "/", "out.print(Late.b());"));

        JsonPath outcome = admin.ok(
                patch("late", new TestApp().source(source.formatted("new")).classes()));

        assertThat(berth.text("/late/")).isEqualTo("new");
        assertThat(outcome.getString("notes")).contains("static initializer of app.Late");
    }

    @Test
    void aPatchForAJavaxAppIsConvertedLikeTheApp() {
        admin.deploy("legacy", legacy("old"));

        admin.ok(patch("legacy", legacy("new").classes()));

        assertThat(berth.text("/legacy/")).isEqualTo("new");
    }

    @Test
    void aPatchThatCannotBeAppliedInPlaceIsRefusedWhole() {
        admin.deploy("cold", counter("v1", ""));
        byte[] newer = counter("v2", "").classes().get("app/Count.class").clone();
        newer[7] = (byte) (Runtime.version().feature() + 45);

        Map.of(
                        "attempted to add a method",
                                counter("v2", "public void more() {}").classes(),
                        "has no class app.Extra",
                                counter("v2", "")
                                        .source("package app; class Extra {}")
                                        .classes(),
                        "not one of the app's own", shared("new").classes(),
                        "needs Java", Map.of("Count.class", newer),
                        "is no class file", Map.of("Count.java", "class Count {}".getBytes(UTF_8)))
                .forEach((reason, classes) ->
                        patch("cold", classes).then().statusCode(422).body("problem", containsString(reason)));
        admin.post("patch", "cold", "[]".getBytes(UTF_8)).then().statusCode(400);

        assertThat(berth.text("/cold/count")).isEqualTo("v1 1");
        assertThat(admin.app("cold")).containsEntry("patched", List.of());
    }

    @Test
    void anUnknownAppIsNamed() {
        for (String action : List.of("undeploy", "reload", "rollback")) {
            admin.post(action, "nope").then().statusCode(404).body("problem", containsString("no app nope"));
        }
        patch("nope", counter("v1", "").classes()).then().statusCode(404);
        admin.owner().post("/api/reload").then().statusCode(400).body("problem", containsString("app"));
    }

    private static TestApp counter(String version, String moreMembers) {
        return new TestApp()
                .source("package app; public class State { static int count; " + moreMembers + " }")
                .servlet("Count", "/count", "out.print(\"" + version + " \" + ++State.count);");
    }

    private static TestApp legacy(String word) {
        TestApp api = new TestApp()
                .source("package javax.servlet; public interface ServletRequest {}")
                .source("package javax.servlet; public interface ServletResponse { PrintWriter getWriter(); }")
                .source("package javax.servlet; public class GenericServlet {}");
        return new TestApp().against(api).source("""
                        package app;
                        import javax.servlet.*;
                        public class Old extends GenericServlet {
                            public void service(ServletRequest request, ServletResponse response) {
                                response.getWriter().print("%s");
                            }
                        }""".formatted(word)).webXml("""
                        <servlet><servlet-name>old</servlet-name><servlet-class>app.Old</servlet-class></servlet>
                        <servlet-mapping><servlet-name>old</servlet-name><url-pattern>/</url-pattern></servlet-mapping>""");
    }

    private static TestApp shared(String word) {
        return new TestApp().source("package lib; public class Shared { String word() { return \"" + word + "\"; } }");
    }

    private static Response patch(String app, Map<String, byte[]> classes) {
        String json = classes.entrySet().stream()
                .map(each ->
                        '"' + each.getKey() + "\": \"" + Base64.getEncoder().encodeToString(each.getValue()) + '"')
                .collect(joining(", ", "{", "}"));
        return admin.post("patch", app, json.getBytes(UTF_8));
    }
}
