package dev.berth.feature.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.snapshot.Root;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.watch.Folders;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Generations that overlap, each in a root of its own. */
class RootTest extends OpenRoots {
    @Test
    void theAppsFilesAreInTheNextRootBeforeItStartsAndAreNotCopied() throws Exception {
        Root old = serve(shop("v1"));
        Path upload = write(old, "uploads/2027/a\n%0A.bin", "upload");
        Files.createDirectories(old.dir().resolve("empty"));

        Root next = root(take(shop("v2")));

        assertThat(Files.isSameFile(upload, next.dir().resolve("uploads/2027/a\n%0A.bin")))
                .isTrue();
        assertThat(next.dir().resolve("empty")).isDirectory();
    }

    @Test
    void laterFilesHaveFollowedOnceTheOldGenerationHasStopped() throws Exception {
        Root old = serve(shop("v1"));
        Root next = serve(shop("v2"));

        Path stored = write(old, "last.txt", "last");
        old.close();
        assertThat(next.dir().resolve("last.txt")).hasContent("last");
        assertThat(stored).hasContent("last");
        assertThat(roots()).containsExactly(next.dir());
    }

    @Test
    void theyWinOverFilesThatTheNextGenerationGeneratesWhileStarting() throws Exception {
        Root old = serve(shop("v1"));
        Files.setLastModifiedTime(write(old, "early.txt", "user's"), FileTime.fromMillis(1_000_000));
        Root next = root(take(shop("v2")));
        write(old, "late.txt", "user's");
        write(next, "late.txt", "default");
        replace(next, "early.txt", "default");

        next.beforeSwitch();

        assertThat(next.dir().resolve("early.txt")).hasContent("user's");
        assertThat(next.dir().resolve("late.txt")).hasContent("user's");
        assertThat(aside()).containsExactlyInAnyOrder("early.txt: default", "late.txt: default");
    }

    @Test
    void whatEachStartGeneratesOrRotatesIsRenewed() throws Exception {
        Root old = root(take(shop("v1")));
        write(old, "bundle.js", "v1");
        old.beforeSwitch();
        Files.setLastModifiedTime(write(old, "app.log", "old"), FileTime.fromMillis(1_000_000));

        Root next = root(take(shop("v2")));
        replace(next, "bundle.js", "v2");
        Files.move(next.dir().resolve("app.log"), next.dir().resolve("app.log.1"));
        write(next, "app.log", "new");
        next.beforeSwitch();
        old.close();
        next.close();

        assertThat(contents(next.dir())).isEqualTo(Map.of("bundle.js", "v2", "app.log", "new", "app.log.1", "old"));
    }

    @Test
    void whatAStartingGenerationWritesIntoAFileItWasGivenStands() throws Exception {
        Root old = serve(shop("v1"));
        Files.setLastModifiedTime(write(old, "counter", "41"), FileTime.fromMillis(1_000_000));
        Root next = root(take(shop("v2")));
        write(next, "counter", "42");
        next.beforeSwitch();
        old.close();

        assertThat(next.dir().resolve("counter")).hasContent("42");
        assertThat(aside()).isEmpty();
    }

    @Test
    void codeChangedShippedFilesAndClashesAreSetAside() throws Exception {
        Root old = serve(shop("v1"));
        write(old, "shell.JSP", "code");
        write(old, "WEB-INF/lib/plugin.jar", "code");
        write(old, "WEB-INF/app.conf", "changed");
        write(old, "logo.png", "uploaded");
        write(old, "docs/a.txt", "uploaded");

        Root next = serve(shop("v2").file("logo.png", "shipped").file("docs", "shipped"));
        old.close();

        assertThat(contents(next.dir()))
                .containsOnlyKeys("index.html", "same.txt", "WEB-INF/app.conf", "logo.png", "docs")
                .containsEntry("WEB-INF/app.conf", "shipped")
                .containsEntry("logo.png", "shipped");
        assertThat(aside())
                .containsExactlyInAnyOrder(
                        "shell.JSP: code",
                        "plugin.jar: code",
                        "app.conf: changed",
                        "logo.png: uploaded",
                        "a.txt: uploaded");
    }

    @Test
    void writingIntoAShippedFileChangesNeitherTheSnapshotNorAnotherRoot() throws Exception {
        Snapshot snapshot = take(shop("v1").lib("a.jar", new TestApp().file("a", "a")));
        Root one = root(snapshot);
        Root other = root(snapshot);
        Map<String, String> clean = contents(one.dir());
        for (String path : clean.keySet()) {
            write(one, path, "scribbled");
        }
        assertThat(contents(other.dir())).isEqualTo(clean);
        assertThat(contents(root(snapshot).dir())).isEqualTo(clean);
    }

    @Test
    void aFolderThatTheAppMadeReadOnlyDoesNotKeepItsRootOnDisk() throws Exception {
        Root old = serve(shop("v1"));
        assertThat(write(old, "sealed/a.txt", "a").getParent().toFile().setWritable(false))
                .isTrue();
        Root next = serve(shop("v2"));
        old.close();

        assertThat(next.dir().resolve("sealed/a.txt")).hasContent("a");
        assertThat(roots()).hasSize(1);
    }

    @Test
    void aRefusedGenerationTakesNothingWithIt() throws Exception {
        Root old = serve(shop("v1"));
        write(old, "a.txt", "a");
        write(old, "b.txt", "b");
        Root refused = root(take(shop("v2").file("b.txt", "shipped")));
        Files.delete(refused.dir().resolve("a.txt"));
        write(refused, "half.db", "half");
        refused.close();
        old.close();

        assertThat(contents(home.resolve("data/shop/files"))).isEqualTo(Map.of("a.txt", "a", "b.txt", "b"));
        assertThat(aside()).containsExactly("half.db: half");
    }

    @Test
    void pagesChangeInPlaceAndGetALaterTime() throws Exception {
        Snapshot first = take(shop("v1").file("old/gone.txt", "gone"));
        Root root = root(first);
        root.beforeSwitch();
        write(root, "old/upload.txt", "upload");
        write(root, "new.txt", "upload");
        FileTime before = Files.getLastModifiedTime(root.dir().resolve("index.html"));

        Snapshot edited = take(shop("v2").file("new.txt", "shipped").file("WEB-INF/tags/t.tag", "tag"));
        assertThat(edited.since(first)).isEqualTo(Snapshot.Change.PAGES);
        root.showPages(edited);

        assertThat(contents(root.dir()))
                .containsAllEntriesOf(Map.of("index.html", "v2", "new.txt", "shipped", "old/upload.txt", "upload"))
                .doesNotContainKey("old/gone.txt");
        assertThat(Files.getLastModifiedTime(root.dir().resolve("index.html"))).isGreaterThan(before);
        assertThat(Files.getLastModifiedTime(root(edited).dir().resolve("same.txt")))
                .isEqualTo(Files.getLastModifiedTime(root.dir().resolve("same.txt")));
        root.close();
        assertThat(aside()).containsOnly("new.txt: upload");
        assertThat(take(shop("v2").file("WEB-INF/app.conf", "x")).since(first)).isEqualTo(Snapshot.Change.CODE);
    }

    /** The two generations stay out of each other's way, as an app's requests do. */
    @Test
    void whateverTheAppDoesAndWheneverBerthIsKilledTheNextRootHasItsFiles() throws Exception {
        Random random = new Random(3);
        Map<String, String> expected = new TreeMap<>();
        Root serving = serve(shop("v0"));
        for (int round = 1; round <= 60; round++) {
            scribble(serving, "a", random, expected);
            Root next = root(take(shop("v" + round)));
            scribble(serving, "a", random, expected);
            int fate = random.nextInt(5);
            if (fate > 0) {
                next.beforeSwitch();
                scribble(serving, "a", random, expected);
                scribble(next, "b", random, expected);
            }
            if (fate > 1) {
                serving.close();
            } else {
                close();
                Folders.delete(home.resolve("work"));
                reopen(Map.of());
                next = serve(shop("v" + round));
            }
            serving = next;
            Map<String, String> own = contents(serving.dir());
            own.keySet().removeAll(shop("").files().keySet());
            assertThat(own).as("round %d", round).isEqualTo(expected);
        }
        assertThat(aside()).isEmpty();
        assertThat(roots()).hasSize(1);
    }

    @Test
    void aDatabasesJournalGetsNoSecondName() throws Exception {
        Root old = serve(shop("v1"));
        write(old, "shop.db", "rows");
        write(old, "shop.db-journal", "a transaction under way");

        assertThat(contents(root(take(shop("v2"))).dir()))
                .containsKey("shop.db")
                .doesNotContainKey("shop.db-journal");
    }

    @Test
    void aKillBetweenLinkingAndRecordingSetsNothingAside() throws Exception {
        write(serve(shop("v1")), "upload.txt", "upload");
        root(take(shop("v2")));
        Files.delete(home.resolve("data/shop/files.linked"));
        reopen(Map.of());

        assertThat(serve(shop("v2")).dir().resolve("upload.txt")).hasContent("upload");
        assertThat(aside()).isEmpty();
    }

    @Test
    void aRootLeftInFormat1IsRecovered() throws Exception {
        String digestOfV1 = "3bfc269594ef649228e9a74bab00f042efc91d5acc6fbee31a382e80d42388fe";
        new TestApp()
                .file(".format", "1\n")
                .file("shop/files/kept.txt", "kept")
                .file("shop/roots/3-ab/served", "")
                .file("shop/roots/3-ab/shipped", "- 0\tWEB-INF/\n" + digestOfV1 + " 1700000000\t50%25.html\nend\n")
                .file("shop/roots/3-ab/agreed", "0\tuploads\nend\n")
                .file("shop/roots/3-ab/root/50%.html", "v1")
                .file("shop/roots/3-ab/root/uploads/new.txt", "new")
                .file("shop/roots/4-cd/root/torn.txt", "its record is lost")
                .file("shop/roots/5-ef.tmp/root/index.html", "half a copy")
                .writeTo(home.resolve("data"));

        assertThat(contents(serve(shop("v2")).dir()))
                .containsAllEntriesOf(Map.of("kept.txt", "kept", "uploads/new.txt", "new"))
                .doesNotContainKey("50%.html");
        assertThat(aside()).containsExactly("torn.txt: its record is lost");
    }

    private static void scribble(Root root, String folder, Random random, Map<String, String> expected)
            throws IOException {
        String path = folder + "/" + random.nextInt(3) + (random.nextBoolean() ? "" : "/" + random.nextInt(2));
        int action = random.nextInt(4);
        String content = "n" + random.nextInt();
        if (action == 0 || !expected.containsKey(path)) {
            for (String other : List.copyOf(expected.keySet())) {
                if (path.startsWith(other + "/")) {
                    Files.delete(root.dir().resolve(other));
                }
            }
            Folders.delete(root.dir().resolve(path));
            expected.keySet().removeIf(other -> (other + "/").startsWith(path + "/") || path.startsWith(other + "/"));
        }
        if (action > 0) {
            var unused = action == 1 ? replace(root, path, content) : write(root, path, content);
            expected.put(path, content);
        }
    }
}
