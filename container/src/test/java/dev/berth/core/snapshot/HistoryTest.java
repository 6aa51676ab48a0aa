package dev.berth.core.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.core.config.Refusal;
import dev.berth.core.watch.Listing;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HistoryTest extends OpenStore {
    @Test
    void theLastGoodAndThePreviousSnapshotOutlastARestart() throws Exception {
        String one = serve("v1");
        String two = serve("v2");
        serve("v2");
        take(new TestApp().file("index.html", "never served")).close();
        reopen(Map.of());

        Snapshot last = store.lastGood("shop").orElseThrow();
        assertThat(last.id()).isEqualTo(two);
        Snapshot previous = store.previousGood("shop", last).orElseThrow();
        assertThat(previous.id()).isEqualTo(one);
        assertThat(root(previous).dir().resolve("index.html")).hasContent("v1");
    }

    @Test
    void aPinHoldsAcrossARestartForThatDropAlone() throws Exception {
        String one = serve("v1");
        store.pin("shop", "the drop", store.lastGood("shop").orElseThrow());
        reopen(Map.of());

        assertThat(store.pinned("shop", "another drop")).isEmpty();
        assertThat(store.pinned("shop", "the drop")).map(Snapshot::id).contains(one);
        store.unpin("shop");
        reopen(Map.of());
        assertThat(store.pinned("shop", "the drop")).isEmpty();
    }

    @Test
    void onlyOpenAndRecentSnapshotsAreKept() throws Exception {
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
        store.forget("shop");
        await(() -> assertThat(home.resolve("work/apps")).isEmptyDirectory());
    }

    @Test
    void aFileTornByALossOfPowerIsNeverServed() throws Exception {
        serve("v1");
        for (Path blob : Listing.children(home.resolve("work/apps/shop/blobs"))) {
            Files.writeString(blob, "\0\0");
        }
        reopen(Map.of());

        assertThat(store.lastGood("shop")).isEmpty();
        serve("v1");
        assertThat(root(store.lastGood("shop").orElseThrow()).dir().resolve("index.html"))
                .hasContent("v1");
    }

    @Test
    void aStartSweepsWhatNoDropNeeds() throws Exception {
        serve("v1");
        Files.writeString(home.resolve("work/run/upload-1"), "half");
        Files.delete(home.resolve("deploy/shop.war"));
        reopen(Map.of());

        assertThat(home.resolve("work/run")).isEmptyDirectory();
        await(() -> assertThat(home.resolve("work/apps")).isEmptyDirectory());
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
        for (int i = 1; i <= 5; i++) {
            store.served("shop", take(new TestApp().file("index.html", "v" + i)));
        }
        await(() -> assertThat(Listing.children(home.resolve("work/apps/shop/snapshots")))
                .hasSize(3));
    }

    private String serve(String version) throws IOException, Refusal {
        try (Snapshot snapshot = take(new TestApp().file("index.html", version))) {
            store.served("shop", snapshot);
            return snapshot.id();
        }
    }
}
