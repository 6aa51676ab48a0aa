package dev.berth.feature.files;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.config.Refusal;
import dev.berth.core.snapshot.Root;
import dev.berth.core.watch.FileStamp;
import dev.berth.core.watch.Folders;
import dev.berth.core.watch.Listing;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A redeploy copies only what differs from the files that the one before left over, and gives the same root. */
class SpareCopyTest extends OpenRoots {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFileThatHasNotChangedIsNotCopiedAgain(boolean overlap) throws Exception {
        Root second = redeploy(serve(shop("v1")), shop("v2"), overlap);
        FileStamp spare = FileStamp.of(spare().resolve("same.txt"));

        Root third = overlap ? root(take(shop("v3"))) : rootAlone(take(shop("v3")));

        assertThat(FileStamp.of(third.staged().resolve("same.txt"))).isEqualTo(spare);
        assertThat(third.staged().resolve("index.html")).hasContent("v3");
        assertThat(second.dir().resolve("index.html")).hasContent("v2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"edit", "edit in disguise", "delete", "add", "add below", "lock", "link", "remove all"})
    void whatHappensToTheSpareCopyReachesNoGeneration(String mishap) throws Exception {
        Root second = redeploy(serve(shop("v1")), shop("v2"), true);
        Path spare = spare();
        Path file = spare.resolve("WEB-INF/app.conf");
        FileTime shipped = Files.getLastModifiedTime(file);
        awaitNextTick();
        switch (mishap) {
            case "edit" -> Files.writeString(file, "changed");
            case "edit in disguise" -> Files.setLastModifiedTime(Files.writeString(file, "changed"), shipped);
            case "delete" -> Files.delete(file);
            case "add" -> Files.writeString(spare.resolve("stray.jsp"), "stray");
            case "add below" -> Files.writeString(file.resolveSibling("web.xml"), "stray");
            case "lock" -> Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("---------"));
            case "link" -> Files.createLink(home.resolve("elsewhere"), file);
            default -> Folders.delete(spare);
        }

        Root third = redeploy(second, shop("v3"), true);

        Path conf = third.dir().resolve("WEB-INF/app.conf");
        assertThat(contents(third.dir()))
                .isEqualTo(Map.of("index.html", "v3", "same.txt", "same", "WEB-INF/app.conf", "shipped"));
        assertThat(Files.getPosixFilePermissions(conf)).isNotEmpty();
        assertThat(Files.getAttribute(conf, "unix:nlink")).isEqualTo(1);
        await(() -> assertThat(spare).doesNotExist());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anEditOfPagesHidesNoChangeThatKeptTheMtime(boolean overlap) throws Exception {
        Root first = serve(shop("v1"));
        awaitNextTick();
        Files.copy(
                first.dir().resolve("same.txt"),
                first.dir().resolve("WEB-INF/app.conf"),
                REPLACE_EXISTING,
                COPY_ATTRIBUTES);
        first.showPages(take(shop("edited")));

        Root third = redeploy(redeploy(first, shop("v2"), overlap), shop("v3"), overlap);

        assertThat(third.dir().resolve("WEB-INF/app.conf")).hasContent("shipped");
        assertThat(aside()).containsExactly("app.conf: same");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "WEB-INF", "WEB-INF/app.conf"})
    void whatAnAppMadeReadOnlyIsNotReused(String path) throws Exception {
        Root first = serve(shop("v1"));
        Files.setPosixFilePermissions(first.dir().resolve(path), PosixFilePermissions.fromString("r-x------"));
        Root second = redeploy(first, shop("v1"), path.isEmpty());
        Root third = redeploy(second, shop("v2"), true);

        assertThat(Files.getPosixFilePermissions(third.dir().resolve(path))).contains(OWNER_WRITE);
        Root fourth = redeploy(third, shop("v3"), true);
        assertThat(Files.getPosixFilePermissions(fourth.dir().resolve(path))).contains(OWNER_WRITE);
    }

    @Test
    void noneKeepsAFileOfTheAppsOwnAlive() throws Exception {
        Root first = serve(shop("v1"));
        write(first, "upload.txt", "upload");

        Root second = redeploy(first, shop("v2"), true);

        assertThat(Files.getAttribute(second.dir().resolve("upload.txt"), "unix:nlink"))
                .isEqualTo(1);
    }

    @Test
    void itGoesWithTheAppsLastGeneration() throws Exception {
        Root second = redeploy(serve(shop("v1")), shop("v2"), true);
        Path spare = spare();

        second.close();

        assertThat(spare).doesNotExist();
    }

    @Test
    void itGoesAfterAKillEvenIfTheDropHasGone() throws Exception {
        Root second = redeploy(serve(shop("v1")), shop("v2"), true);
        write(second, "upload.txt", "upload");
        Path spare = spare();
        Files.delete(home.resolve("deploy/shop.war"));

        reopen(Map.of());

        assertThat(spare).doesNotExist();
        assertThat(contents(second.dir())).isEqualTo(Map.of("upload.txt", "upload"));
    }

    @Test
    void itGoesAfterThePreparedTime() throws Exception {
        reopen(Map.of("prepared-time", "10ms"));

        redeploy(serve(shop("v1")), shop("v2"), true);

        await(() -> assertThat(temporaryFolders()).isEmpty());
    }

    @Test
    void eachRootHoldsExactlyItsVersionInAnyOrderOfRedeploys() throws Exception {
        Random random = new Random(18);
        Root serving = serve(shop("v0"));
        for (int round = 0; round < 60; round++) {
            Map<String, String> files = new HashMap<>(Map.of("index.html", "page"));
            for (String name : List.of("a", "b", "c")) {
                String path = List.of(name, name + "/x", name + "/x/y").get(random.nextInt(3));
                files.put(path, "content " + random.nextInt(2));
            }
            TestApp app = new TestApp();
            files.forEach(app::file);
            if (random.nextInt(4) == 0) {
                write(serving, "index.html", "changed by the app");
            }

            serving = redeploy(serving, app, random.nextBoolean());

            assertThat(contents(serving.dir())).as("round " + round).isEqualTo(files);
        }
    }

    private Root redeploy(Root old, TestApp app, boolean overlap) throws IOException, Refusal {
        if (overlap) {
            Root next = serve(app);
            old.close();
            return next;
        }
        Root next = rootAlone(take(app));
        old.close();
        next.install();
        next.beforeSwitch();
        return next;
    }

    private Path spare() throws IOException {
        List<Path> folders = temporaryFolders();
        assertThat(folders).hasSize(1);
        return folders.get(0);
    }

    private List<Path> temporaryFolders() throws IOException {
        return Listing.children(home.resolve("data/shop")).stream()
                .filter(path -> path.toString().endsWith(".tmp"))
                .toList();
    }

    /** The file system's clock is coarse. */
    private void awaitNextTick() throws IOException {
        Path clock = home.resolve("clock");
        long began = FileStamp.of(Files.writeString(clock, "tick")).ctime();
        await(() -> assertThat(FileStamp.of(Files.writeString(clock, "tick")).ctime())
                .isGreaterThan(began));
    }
}
