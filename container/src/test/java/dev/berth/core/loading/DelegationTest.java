package dev.berth.core.loading;

import static dev.berth.core.loading.Loaders.which;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.core.loading.Origin.Copy;
import dev.berth.e2e.TestApp;
import jakarta.servlet.Servlet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DelegationTest {
    @TempDir
    Path folder;

    private Loaders loaders;

    @BeforeEach
    void open() {
        loaders = new Loaders(folder);
    }

    @AfterEach
    void close() throws IOException {
        loaders.close();
    }

    @Test
    void theLoadersAreNamedParallelAndLinkedAsDrawn() throws Exception {
        AppLoader app = loaders.app();

        assertThat(app.getName()).isEqualTo("shop#1");
        assertThat(app.getParent()).isSameAs(app.shared());
        assertThat(app.shared().getParent()).isSameAs(AppLoader.class.getClassLoader());
        assertThat(List.of(app, app.shared())).allMatch(ClassLoader::isRegisteredAsParallelCapable);
    }

    @Test
    void anAppLooksInItsOwnFilesFirstUnlessItIsParentFirst() throws Exception {
        SharedLoader shared = loaders.shared(loaders.jar("shared.jar", which("shared")));
        Path own = loaders.jar("own.jar", which("own"));
        AppLoader usual = loaders.app(shared, false, own);
        AppLoader parentFirst = loaders.app(shared, true, own);

        assertThat(which(usual)).isEqualTo("own");
        assertThat(usual.getResourceAsStream("which.txt")).hasContent("own");
        assertThat(which(parentFirst)).isEqualTo("shared");
        assertThat(parentFirst.getResourceAsStream("which.txt")).hasContent("shared");
        assertThat(Collections.list(usual.getResources("which.txt")))
                .containsExactly(usual.getResource("which.txt"), shared.getResource("which.txt"));
    }

    @Test
    void aSharedClassExistsOnceAndABundledOneOncePerApp() throws Exception {
        Path jar = loaders.jar("a.jar", which("a"));
        SharedLoader shared = loaders.shared(jar);

        assertThat(loaders.app(shared, false).loadClass("lib.Which"))
                .isSameAs(loaders.app(shared, false).loadClass("lib.Which"));
        assertThat(loaders.app(jar).loadClass("lib.Which"))
                .isNotSameAs(loaders.app(jar).loadClass("lib.Which"));
    }

    @Test
    void anAppReplacesNeitherTheJdkNorTheServletApi() throws Exception {
        AppLoader app = loaders.app(loaders.jar(
                "impostors.jar",
                new TestApp()
                        .file("java/lang/String.class", "no")
                        .file("javax/xml/XMLConstants.class", "no")
                        .file("jakarta/servlet/Servlet.class", "no")
                        .source("package jakarta.servlet.jsp.jstl; public class Own {}")));

        assertThat(app.loadClass("java.lang.String")).isSameAs(String.class);
        assertThat(app.loadClass("javax.xml.XMLConstants")).isSameAs(javax.xml.XMLConstants.class);
        assertThat(app.loadClass("jakarta.servlet.Servlet")).isSameAs(Servlet.class);
        assertThat(app.getResource("jakarta/servlet/Servlet.class").toString()).doesNotContain("impostors");
        assertThat(app.loadClass("jakarta.servlet.jsp.jstl.Own").getClassLoader())
                .isSameAs(app);
    }

    @Test
    void berthsLibrariesAreInvisibleAsClassesResourcesAndServices() throws Exception {
        AppLoader app = loaders.app();
        for (ClassLoader loader : List.of(app, app.shared())) {
            for (String name :
                    List.of("org.eclipse.jetty.server.Server", "org.slf4j.Logger", DelegationRule.class.getName())) {
                assertThatThrownBy(() -> loader.loadClass(name)).isInstanceOf(ClassNotFoundException.class);
                assertThat(loader.getResourceAsStream(DelegationRule.path(name)))
                        .isNull();
            }
            assertThat(loader.getResource("simplelogger.properties")).isNull();
            assertThat(loader.getResource("jakarta/servlet/../../simplelogger.properties"))
                    .isNull();
            assertThat(Collections.list(loader.getResources("META-INF/services/org.slf4j.spi.SLF4JServiceProvider")))
                    .isEmpty();
        }
    }

    @Test
    void originNamesTheWinnerTheRuleAndTheShadowedWithoutLoading() throws Exception {
        AppLoader app = loaders.app(
                loaders.shared(loaders.jar("lib/c.jar", which("c"))),
                false,
                loaders.jar("WEB-INF/lib/a b.jar", which("a")),
                loaders.jar("WEB-INF/lib/b.jar", which("b")));

        Origin origin = Origin.of(app, "lib.Which");

        assertThat(origin.winner()).isEqualTo(new Copy("shop#1", "WEB-INF/lib/a b.jar"));
        assertThat(origin.shadowed())
                .containsExactly(new Copy("shop#1", "WEB-INF/lib/b.jar"), new Copy("shared#1", "c.jar"));
        assertThat(origin.rule()).contains("own files first");
        assertThat(origin.loaded()).isFalse();
        assertThat(app.classCount()).isZero();
        assertThat(which(app)).isEqualTo("a");
        assertThat(Origin.of(app, "lib/Which.class").loaded()).isTrue();
        for (String asErrorsPrintIt : List.of("lib/Which", "lib.Which.class", "[Llib/Which;")) {
            assertThat(Origin.of(app, asErrorsPrintIt)).as(asErrorsPrintIt).isEqualTo(Origin.of(app, "lib.Which"));
        }
        assertThat(Origin.of(app, "/which.txt").isClass()).isFalse();
        assertThat(Origin.of(app, "which.txt").winner()).isEqualTo(origin.winner());
    }

    @Test
    void originExplainsWhatComesFromAboveAndWhatIsHidden() throws Exception {
        AppLoader app = loaders.app(folder.resolve("WEB-INF/classes"));

        assertThat(Origin.of(app, "java.util.Map.Entry").winner()).isEqualTo(new Copy("bootstrap", "jrt:/java.base"));
        assertThat(Origin.of(app, "jakarta.servlet.Servlet").rule()).contains("APIs that Berth supplies");
        assertThat(Origin.of(app, "org.slf4j.Logger").winner()).isNull();
        assertThat(Origin.of(app, "org.slf4j.Logger").rule()).contains("invisible");
        for (String odd : List.of("no.Such", "../../..", "../outside", "a b%zz:?#", "\0")) {
            assertThat(Origin.of(app, odd).winner()).as(odd).isNull();
        }
    }

    @Test
    void conflictsAreGroupedByPairAndTellWhetherTheBytesDiffer() throws Exception {
        Path classes = folder.resolve("WEB-INF/classes");
        Files.createDirectories(classes.resolve("lib"));
        Files.write(classes.resolve("lib/Which.class"), which("a").classes().get("lib/Which.class"));
        AppLoader app = loaders.app(
                loaders.shared(loaders.jar("lib/other.jar", which("other"))),
                false,
                classes,
                loaders.jar("WEB-INF/lib/api.jar", new TestApp().file("jakarta/servlet/Servlet.class", "old")),
                loaders.jar("WEB-INF/lib/same.jar", which("a")));

        List<Conflict> conflicts = Conflict.in(app);

        Copy winner = new Copy("shop#1", "WEB-INF/classes");
        List<String> which = List.of("lib.Which");
        assertThat(conflicts.get(0).winnerLoader()).isEqualTo("application");
        assertThat(conflicts.get(0).differing()).containsExactly("jakarta.servlet.Servlet");
        assertThat(conflicts.subList(1, conflicts.size()))
                .containsExactly(
                        new Conflict(
                                winner.source(), winner.loader(), "WEB-INF/lib/same.jar", "shop#1", which, List.of()),
                        new Conflict(winner.source(), winner.loader(), "other.jar", "shared#1", which, which));
        assertThat(app.classCount()).isZero();
    }
}
