package dev.berth.core.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The loader that is made ahead of a redeploy must be as good as one that is made for it. */
class PreparedLoaderIT {
    private static final int FILLERS = 320;
    private Berth berth;

    private static TestApp library(String text) {
        TestApp library = new TestApp().source("""
                package lib; public class Text {
                    static { System.out.println("initialised in " + Text.class.getClassLoader().getName()); }
                    public static String get() { return "%s"; } }""".formatted(text));
        return library.source("package lib; class Fillers {} "
                + IntStream.range(0, FILLERS)
                        .mapToObj(n -> "class F" + n + " {}")
                        .collect(Collectors.joining()));
    }

    private static TestApp shop(String version, TestApp library) {
        return TestApp.version(version)
                .lib("text.jar", library)
                .onStart(
                        "for (int n = 0; n < %d; n++) Class.forName(\"lib.F\" + n); lib.Text.get();".formatted(FILLERS))
                .servlet("Show", "/text", "out.print(lib.Text.get());")
                .servlet("Where", "/where", """
                        var jar = lib.Text.class.getProtectionDomain().getCodeSource().getLocation();
                        out.print(Path.of(jar.toURI()).toRealPath().equals(Path.of(getServletContext().getRealPath("/WEB-INF/lib/text.jar"))));""");
    }

    @BeforeEach
    void redeployOnce(@TempDir Path home) throws Exception {
        berth = new Berth(home).settings("log-classes=true");
        berth.drop("shop", shop("v1", library("old"))).start();
        berth.drop("shop", shop("v2", library("old"))).awaitLog("shop#3 loaded lib.Text");
        assertThat(berth.log()).doesNotContain("initialised in shop#3", "shop#3 starts");
    }

    @AfterEach
    void stop() {
        berth.close();
    }

    @Test
    void servesTheNextVersionAndUnloads() throws Exception {
        berth.drop("shop", shop("v3", library("old"))).awaitText("/shop/version", "v3");

        assertThat(berth.log()).containsOnlyOnce("shop#3 loaded lib.Text").containsOnlyOnce("initialised in shop#3");
        assertThat(berth.text("/shop/where")).isEqualTo("true");
        berth.cli("undeploy", "shop");
        berth.awaitLog("shop#3 unloaded");
    }

    @Test
    void theSpareFilesGiveWayToTheNextVersionsAndGoWithBerth() throws Exception {
        berth.drop("shop", shop("v3", library("old")).file("a/b.txt", "old").file("gone.txt", "old"))
                .awaitLog("shop#4 loaded lib.Text");
        berth.drop("shop", shop("v4", library("old")).file("a", "new")).awaitLog("shop#5 loaded lib.Text");

        assertThat(berth.text("/shop/version") + berth.text("/shop/a")).isEqualTo("v4new");
        assertThat(berth.get("/shop/gone.txt").statusCode()).isEqualTo(404);
        berth.stop();
        assertThat(berth.home.resolve("data/shop")).isDirectoryNotContaining("glob:**.tmp");
    }

    @Test
    void isDroppedWhereAJarHasChanged() throws Exception {
        berth.drop("shop", shop("v3", library("new"))).awaitText("/shop/version", "v3");

        assertThat(berth.text("/shop/text")).isEqualTo("new");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void isDroppedWhereOneOfItsClassesIsShadowed(boolean byAJar) throws Exception {
        String source = "package lib; public class Text { public static String get() { return \"shadow\"; } }";
        TestApp shop = shop("v3", library("old"));
        berth.drop("shop", byAJar ? shop.lib("a.jar", new TestApp().source(source)) : shop.source(source));

        berth.awaitText("/shop/version", "v3");
        assertThat(berth.text("/shop/text")).isEqualTo("shadow");
    }

    @Test
    void aVersionThatAddsATransformerStillSeesEveryClass() throws Exception {
        TestApp weaving = TestApp.version("v3").lib("text.jar", library("old")).onStart("""
                ClassLoader loader = getClass().getClassLoader();
                var transformer = new java.lang.instrument.ClassFileTransformer() {
                    public byte[] transform(ClassLoader in, String name, Class<?> type, java.security.ProtectionDomain domain, byte[] bytes) {
                        System.out.println("weaving " + name);
                        return null;
                    }
                };
                loader.getClass().getMethod("addTransformer", java.lang.instrument.ClassFileTransformer.class).invoke(loader, transformer);
                lib.Text.get();""");

        berth.drop("shop", weaving).awaitText("/shop/version", "v3");

        assertThat(berth.log()).contains("weaving lib/Text");
    }

    @Test
    void doesNotHoldARetiredSharedLoader() throws Exception {
        berth.cli("stop", "shop");
        berth.lib("extra.jar", new TestApp().file("extra.txt", "extra"));

        berth.awaitLog("shared#1 unloaded");
    }
}
