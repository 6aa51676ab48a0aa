package dev.berth.core.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DropFolderTest {
    @TempDir
    Path home;

    private Path deploy;
    private DropFolder folder;

    @BeforeEach
    void makeHome() throws IOException {
        deploy = Files.createDirectories(home.resolve("deploy"));
        Files.createDirectories(home.resolve("work/run"));
        folder = new DropFolder(new Home(home));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "", ".", "..", "../x", "/x", "a/b", "a\\b", "a#..", "#", ".hidden", "a\nb", "a\0b", "x.tmp", "a##1"
            })
    void refusesANameThatCouldEscapeOrWouldNotBeSeen(String name) {
        assertThatThrownBy(() -> folder.install(name, staged("x"))).isInstanceOf(Refusal.class);
        assertThat(deploy).isEmptyDirectory();
    }

    @Test
    void replacesAWarAndKeepsOnlyTheLast() throws Exception {
        for (String version : List.of("v1", "v2", "v3")) {
            assertThat(folder.install("shop", staged(version))).isEmpty();
        }
        assertThat(Listing.children(deploy)).containsExactly(deploy.resolve("shop.war"));
        assertThat(deploy.resolve("shop.war")).hasContent("v3");
        assertThat(Listing.children(home.resolve("data/shop/drops")))
                .singleElement()
                .satisfies(previous -> assertThat(previous).hasContent("v2"));
    }

    @Test
    void setsAsideLinksDirectoriesAndHigherVersions() throws Exception {
        Path release = Files.writeString(home.resolve("release.war"), "release");
        Files.createSymbolicLink(deploy.resolve("shop.war"), release);
        Files.writeString(deploy.resolve("shop##9.war"), "nine");
        Files.writeString(deploy.resolve("shopping.war"), "other");
        new TestApp().file("index.html", "page").writeTo(deploy.resolve("shop"));

        List<Path> aside = folder.install("shop", staged("new"));

        assertThat(deploy.toFile().list()).containsExactlyInAnyOrder("shop.war", "shopping.war");
        assertThat(release).hasContent("release");
        assertThat(aside).hasSize(3).allMatch(path -> path.startsWith(home.resolve("data/shop")) && Files.exists(path));
    }

    @Test
    void removingDeletesNothing() throws Exception {
        new TestApp().file("index.html", "page").writeTo(deploy.resolve("shop"));
        assertThat(folder.remove("shop").get(0).resolve("index.html")).hasContent("page");
        assertThat(deploy).isEmptyDirectory();
    }

    @Test
    void aStagedDirectoryKeepsItsLinks() throws Exception {
        Path source = new TestApp().file("index.html", "page").writeTo(home.resolve("build/shop"));
        Files.writeString(home.resolve("build/outside"), "outside");
        Files.createSymbolicLink(source.resolve("in"), Path.of("index.html"));
        Files.createSymbolicLink(source.resolve("out"), Path.of("../outside"));

        folder.install("shop", folder.stage(source));

        assertThat(deploy.resolve("shop/in").toRealPath())
                .isEqualTo(deploy.resolve("shop/index.html").toRealPath());
        assertThat(deploy.resolve("shop/out")).isSymbolicLink().hasContent("outside");
        assertThatThrownBy(() -> folder.stage(home)).hasMessageContaining("contains Berth's home");
    }

    private Path staged(String content) throws IOException {
        return Files.writeString(folder.stage(), content);
    }
}
