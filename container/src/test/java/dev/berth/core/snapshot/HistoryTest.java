package dev.berth.core.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.berth.core.config.Refusal;
import dev.berth.core.snapshot.KeptReleases.As;
import dev.berth.core.watch.Listing;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest extends OpenStore {
    @Test
    void theLastGoodAndThePreviousSnapshotOutlastARestart() throws Exception {
        String one = serve("v1");
        String two = serve("v2");
        serve("v2");
        take(new TestApp().file("index.html", "never served")).close();
        reopen(Map.of());

        Snapshot last = kept().lastGood().orElseThrow();
        assertThat(last.id()).isEqualTo(two);
        Snapshot previous = earlier().orElseThrow();
        assertThat(previous.id()).isEqualTo(one);
        assertThat(root(previous).dir().resolve("index.html")).hasContent("v1");
    }

    @Test
    void aPinHoldsAcrossARestartForThatDropAlone() throws Exception {
        String one = serve("v1");
        kept().pin("the drop", kept().lastGood().orElseThrow());
        reopen(Map.of());

        assertThat(kept().pinned("another drop")).isEmpty();
        assertThat(kept().pinned("the drop")).map(Snapshot::id).contains(one);
        kept().unpin();
        reopen(Map.of());
        assertThat(kept().pinned("the drop")).isEmpty();
    }

    @Test
    void onlyOpenAndRecentSnapshotsAreKept() throws Exception {
        reopen(Map.of("keep-snapshots", "3"));
        Snapshot draining = take(new TestApp().file("index.html", "v0"));
        Snapshot shared = draining.share();
        draining.close();
        for (int i = 1; i <= 10; i++) {
            serve("v" + i);
        }
        await(() -> assertThat(Listing.children(home.resolve("work/apps/shop/blobs")))
                .hasSize(4));
        assertThat(root(shared).dir().resolve("index.html")).hasContent("v0");

        shared.close();
        await(() -> assertThat(Listing.children(home.resolve("work/apps/shop/blobs")))
                .hasSize(3));
    }

    @Test
    void aFileTornByALossOfPowerIsNeverServed() throws Exception {
        serve("v1");
        for (Path blob : Listing.children(home.resolve("work/apps/shop/blobs"))) {
            Files.writeString(blob, "\0\0");
        }
        reopen(Map.of());

        assertThat(kept().lastGood()).isEmpty();
        serve("v1");
        assertThat(root(kept().lastGood().orElseThrow()).dir().resolve("index.html"))
                .hasContent("v1");
    }

    @Test
    void aStartSweepsWhatIsTemporaryAndKeepsTheReleasesOfADropThatHasGone() throws Exception {
        String one = serve("v1");
        Files.writeString(home.resolve("work/run/upload-1"), "half");
        Files.delete(home.resolve("deploy/shop.war"));
        reopen(Map.of());

        assertThat(home.resolve("work/run")).isEmptyDirectory();
        assertThat(kept().lastGood()).isEmpty();
        assertThat(kept().open(one)).isPresent();
    }

    @Test
    void dataIsPrivateAndANewerFormatIsLeftAlone() throws Exception {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve("data"))))
                .isEqualTo("rwx------");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve("work"))))
                .isEqualTo("rwx------");
        assertThat(home.resolve("data/.format")).hasContent("2");

        Files.writeString(home.resolve("data/.format"), "3\n");
        assertThatThrownBy(() -> reopen(Map.of())).hasMessageContaining("format 3");
    }

    @Test
    void theCopyOfLibStaysWholeAndATornJarIsNamed() throws Exception {
        byte[] jar = new TestApp().file("a", "a").jar();
        Files.write(home.resolve("lib/b.jar"), jar);
        Files.write(home.resolve("lib/a.jar"), jar);
        Files.writeString(home.resolve("lib/._a.jar"), "litter");
        try (LibCopy libraries = store.takeLib();
                LibCopy again = store.takeLib()) {
            Files.writeString(home.resolve("lib/b.jar"), "torn");

            assertThat(again.id()).isEqualTo(libraries.id());
            assertThat(libraries.jars())
                    .extracting(path -> path.getFileName().toString())
                    .containsExactly("a.jar", "b.jar");
            assertThat(libraries.jars().get(1)).hasBinaryContent(jar);
            assertThatThrownBy(store::takeLib).hasMessageContaining("lib/b.jar is not a whole jar");
        }
        assertThat(home.resolve("work/run")).isEmptyDirectory();
    }

    @Test
    void aStartWithATornJarGetsTheLastGoodLibOrElseTheWholeJars() throws Exception {
        byte[] jar = new TestApp().file("a", "a").jar();
        Files.write(home.resolve("lib/a.jar"), jar);
        Files.writeString(home.resolve("lib/b.jar"), "torn");
        assertThat(store.takeLibOrLastGood().jars()).singleElement().matches(path -> path.endsWith("a.jar"));

        Files.write(home.resolve("lib/b.jar"), jar);
        String good = store.takeLib().id();
        Files.delete(home.resolve("lib/b.jar"));
        Files.writeString(home.resolve("lib/b-2.jar"), "torn");
        reopen(Map.of());

        LibCopy libraries = store.takeLibOrLastGood();
        assertThat(libraries.id()).isEqualTo(good);
        assertThat(libraries.jars().get(1)).hasBinaryContent(jar);
    }

    @Test
    void aSnapshotThatLeavesTheHistoryIsPrunedThoughNoneIsClosed() throws Exception {
        reopen(Map.of("keep-snapshots", "3"));
        for (int i = 1; i <= 5; i++) {
            kept().served(take(new TestApp().file("index.html", "v" + i)), As.NEW);
        }
        await(() -> assertThat(Listing.children(home.resolve("work/apps/shop/snapshots")))
                .hasSize(3));
    }

    /** A capital is deployed, a small letter is that release with edited pages, "<" is a rollback, and ">C" one to C. */
    @ParameterizedTest
    @CsvSource({
        "A B C, B A",
        "A B C <, A",
        "A B C < <, ''",
        "A B < C, A",
        "A B < B, A",
        "A B A, B",
        "A A B B, A",
        "A B b, A",
        "A a B, a A",
        "A a, A",
        "A B C < D < >C, B A",
        "A B C D E, D C B",
        "A B < C < D < E, A"
    })
    void whereRollbacksLead(String steps, String expected) throws Exception {
        reopen(Map.of("keep-snapshots", "4"));
        for (String step : steps.split(" ", -1)) {
            try (Snapshot snapshot = step.equals("<")
                    ? earlier().orElseThrow()
                    : take(new TestApp().file("index.html", step.replace(">", "")))) {
                kept().served(snapshot, step.matches("<|>.") ? As.AGAIN : step.matches("[a-z]") ? As.EDIT : As.NEW);
            }
        }
        List<String> reached = new ArrayList<>();
        for (reopen(Map.of()); earlier().isPresent() && reached.size() < 5; reopen(Map.of())) {
            Snapshot earlier = earlier().orElseThrow();
            reached.add(Files.readString(earlier.blob(earlier.files().get("index.html"))));
            kept().served(earlier, As.AGAIN);
        }
        assertThat(String.join(" ", reached)).isEqualTo(expected);
    }

    private Optional<Snapshot> earlier() {
        return kept().rollbackTarget().flatMap(kept()::open);
    }

    private KeptReleases kept() {
        return store.releases("shop");
    }

    private String serve(String version) throws IOException, Refusal {
        try (Snapshot snapshot = take(new TestApp().file("index.html", version))) {
            kept().served(snapshot, As.NEW);
            return snapshot.id();
        }
    }
}
