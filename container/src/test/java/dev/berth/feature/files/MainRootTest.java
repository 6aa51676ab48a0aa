package dev.berth.feature.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.snapshot.Root;
import dev.berth.e2e.TestApp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Generations that follow one another in one root. */
class MainRootTest extends OpenRoots {
    /** As a redeploy does it: the next root is prepared while the old generation serves. */
    private Root follow(Root old, TestApp app) throws Exception {
        Root next = rootAlone(take(app));
        old.close();
        next.install();
        return next;
    }

    @Test
    void onlyTheShippedFilesChange() throws Exception {
        Root old = serve(shop("v1").file("old/gone.txt", "gone").file("uploads/readme.txt", "gone"));
        Path upload = write(old, "uploads/a.txt", "upload");
        Object changed = Files.getAttribute(upload, "unix:ctime");
        FileTime same = Files.getLastModifiedTime(old.dir().resolve("same.txt"));

        Root next = rootAlone(take(shop("v2").file("new/page.html", "new")));
        assertThat(old.dir().resolve("index.html")).hasContent("v1");
        old.close();
        next.install();
        next.beforeSwitch();

        assertThat(next.dir()).isEqualTo(old.dir());
        assertThat(contents(next.dir()))
                .isEqualTo(Map.of(
                        "index.html",
                        "v2",
                        "same.txt",
                        "same",
                        "WEB-INF/app.conf",
                        "shipped",
                        "new/page.html",
                        "new",
                        "uploads/a.txt",
                        "upload"));
        assertThat(next.dir().resolve("old")).doesNotExist();
        assertThat(Files.getAttribute(upload, "unix:ctime")).isEqualTo(changed);
        assertThat(Files.getLastModifiedTime(next.dir().resolve("same.txt"))).isEqualTo(same);
    }

    @Test
    void codeChangedShippedFilesAndClashesAreSetAside() throws Exception {
        Root old = serve(shop("v1"));
        write(old, "shell.jsp", "code");
        write(old, "WEB-INF/app.conf", "changed");
        Files.delete(old.dir().resolve("same.txt"));
        write(old, "logo.png", "uploaded");
        write(old, "docs/a.txt", "uploaded");

        Root next = follow(old, shop("v2").file("logo.png", "shipped").file("docs", "shipped"));
        next.beforeSwitch();

        assertThat(contents(next.dir()))
                .isEqualTo(Map.of(
                        "index.html",
                        "v2",
                        "same.txt",
                        "same",
                        "WEB-INF/app.conf",
                        "shipped",
                        "logo.png",
                        "shipped",
                        "docs",
                        "shipped"));
        assertThat(aside())
                .containsExactlyInAnyOrder(
                        "shell.jsp: code", "app.conf: changed", "logo.png: uploaded", "a.txt: uploaded");
    }

    @Test
    void aRefusedVersionGivesBackWhatItDisplacedAndItsOwnFilesAreSetAside() throws Exception {
        Root old = serve(shop("v1"));
        write(old, "logo.png", "uploaded");
        write(old, "shop.db", "rows");
        Root refused = follow(old, shop("v2").file("logo.png", "shipped"));
        write(refused, "half.txt", "half");
        write(refused, "shop.db-wal", "more rows");

        refused.close();
        Root again = serve(shop("v1"));

        assertThat(contents(again.dir()))
                .containsAllEntriesOf(Map.of("index.html", "v1", "logo.png", "uploaded", "shop.db-wal", "more rows"));
        assertThat(aside()).containsExactly("half.txt: half");
    }

    @Test
    void aVersionThatIsBroughtBackFindsTheShippedFilesAsItHadChangedThem() throws Exception {
        Root old = serve(shop("v1"));
        write(old, "WEB-INF/app.conf", "changed");
        Root refused = follow(old, shop("v2"));
        assertThat(refused.dir().resolve("WEB-INF/app.conf")).hasContent("shipped");

        refused.close();
        Root again = serve(shop("v1"));

        assertThat(again.dir().resolve("WEB-INF/app.conf")).hasContent("changed");
        assertThat(aside()).isEmpty();

        Root next = follow(again, shop("v3"));
        next.beforeSwitch();
        assertThat(next.dir().resolve("WEB-INF/app.conf")).hasContent("shipped");
        assertThat(aside()).containsExactly("app.conf: changed");
    }

    @Test
    void theNewFilesOfARefusedVersionStayWhereItHasChangedOthersToo() throws Exception {
        Root old = serve(shop("v1"));
        write(old, "index/segments_1", "first");
        Root refused = follow(old, shop("v2"));
        write(refused, "index/segments_2", "second");
        Files.delete(refused.dir().resolve("index/segments_1"));

        refused.close();

        assertThat(contents(old.dir())).isEqualTo(Map.of("index/segments_2", "second"));
    }

    @Test
    void aKillWhileTheNextVersionStartsLosesNothing() throws Exception {
        Root old = serve(shop("v1"));
        write(old, "logo.png", "uploaded");
        follow(old, shop("v2").file("logo.png", "shipped").file("new.html", "new"));

        reopen(Map.of());

        assertThat(contents(serve(shop("v1")).dir()))
                .containsEntry("logo.png", "uploaded")
                .doesNotContainKey("new.html");
        assertThat(aside()).isEmpty();
    }
}
