package dev.berth.feature.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.watch.Folders;
import dev.berth.core.watch.Listing;
import dev.berth.e2e.Berth;
import dev.berth.e2e.Prerequisites;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What lasts through redeploys, restarts, kills and a full disk, against the built jar. */
class KeepingIT {
    private static final Path PRLIMIT = Path.of("/usr/bin/prlimit");

    @TempDir
    Path home;

    private Berth berth;

    /** /save?NAME writes NAME into the file NAME, and answers its path. With a name that begins with "late" it waits for the file go. */
    private static TestApp shop(String version) {
        return new TestApp().file("version.txt", version).servlet("Save", "/save", """
                String name = request.getQueryString();
                if (name.startsWith("late")) {
                    new FileOutputStream("waiting", true).close();
                    while (!Files.exists(Path.of("go"))) Thread.sleep(10);
                }
                out.print(Files.writeString(Path.of(getServletContext().getRealPath("/"), name), name));""");
    }

    @BeforeEach
    void makeHome() throws IOException {
        berth = new Berth(home).settings("undeploy-time=50ms", "stall-time=50ms", "quiet-time=50ms");
    }

    @AfterEach
    void stop() {
        berth.close();
    }

    @Test
    void anAppsFilesOutlastARedeployAndAnUndeployAndItsCodeIsSetAside() throws Exception {
        berth.appSettings("shop", "stop-first=false").drop("shop", shop("v1")).start();
        berth.text("/shop/save?early.txt");
        berth.text("/shop/save?shell.jsp");
        CompletableFuture<String> late = CompletableFuture.supplyAsync(() -> berth.text("/shop/save?late.txt"));
        berth.await(() -> assertThat(home.resolve("waiting")).exists());

        berth.drop("shop", shop("v2")).awaitText("/shop/version.txt", "v2");
        assertThat(berth.text("/shop/early.txt")).isEqualTo("early.txt");
        Files.createFile(home.resolve("go"));
        late.join();
        berth.awaitText("/shop/late.txt", "late.txt");
        berth.awaitLog("set aside in " + home.resolve("data/shop/aside"), "shell.jsp");
        assertThat(berth.get("/shop/shell.jsp").statusCode()).isEqualTo(404);

        berth.text("/shop/save?last.txt");
        Files.delete(home.resolve("deploy/shop.war"));
        berth.await(
                () -> assertThat(home.resolve("data/shop/files/version.txt")).doesNotExist());
        assertThat(home.resolve("data/shop/files/last.txt")).exists();
        berth.drop("shop", shop("v3")).awaitText("/shop/last.txt", "last.txt");
    }

    @Test
    void aFirstUploadThatLandsOnADrainingGenerationReachesTheNextAndItsPathStaysGood() throws Exception {
        berth.drop("shop", shop("v1")).start();
        CompletableFuture<String> late = CompletableFuture.supplyAsync(() -> berth.text("/shop/save?late.txt"));
        berth.await(() -> assertThat(home.resolve("waiting")).exists());
        berth.drop("shop", shop("v2")).awaitText("/shop/version.txt", "v2");
        Files.createFile(home.resolve("go"));
        Path first = Path.of(late.join());
        berth.awaitText("/shop/late.txt", "late.txt");
        Path second = Path.of(berth.text("/shop/save?second.txt"));

        berth.drop("shop", shop("v3")).awaitText("/shop/version.txt", "v3");
        berth.awaitLog("shop#3 starts after shop#2 stops");
        assertThat(berth.text("/shop/save?second.txt")).isEqualTo(second.toString());
        berth.stop();
        berth.start();
        assertThat(first).hasContent("late.txt");
        assertThat(second).hasContent("second.txt");
        assertThat(berth.text("/shop/save?second.txt")).isEqualTo(second.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "false"})
    void afterAKillAtAnyMomentOfARedeployTheAppServesWithAllItsFiles(String stopFirst) throws Exception {
        berth.appSettings("shop", "stop-first=" + stopFirst);
        Random random = new Random(9);
        berth.drop("shop", shop("v0")).start();
        for (int round = 1; round <= 6; round++) {
            berth.text("/shop/save?" + round);
            berth.drop("shop", shop("v" + round));
            // Any moment will do. These spread from before the copy to after the old root has gone.
            LockSupport.parkNanos(random.nextInt(2 << round) * 1_000_000L);
            berth.kill();
            if (round % 2 == 0) {
                Folders.delete(home.resolve("work"));
            }

            berth.start();
            assertThat(berth.text("/shop/version.txt")).isEqualTo("v" + round);
            for (int saved = 1; saved <= round; saved++) {
                assertThat(berth.text("/shop/" + saved)).isEqualTo(String.valueOf(saved));
            }
        }
        assertThat(roots()).hasSize(1);
        assertThat(home.resolve("data/shop/aside")).doesNotExist();
    }

    @Test
    void theLastGoodSnapshotServesWhereTheDropIsBrokenAtARestart() throws Exception {
        berth.drop("torn", shop("v1")).drop("failing", shop("v1")).start();
        berth.stop();
        berth.put("deploy/torn.war", Arrays.copyOf(shop("v2").zip(), 100));
        berth.drop("failing", shop("v2").webXml("<listener><listener-class>Missing</listener-class></listener>"));

        berth.start();

        for (String app : List.of("torn", "failing")) {
            assertThat(berth.text("/" + app + "/version.txt")).isEqualTo("v1");
            berth.await(() -> assertThat(berth.log()).containsPattern(app + ".*last good snapshot"));
        }
    }

    @Test
    void theLastGoodLibServesWhereAJarIsTornAtARestart() throws Exception {
        TestApp reader = new TestApp()
                .servlet(
                        "Word",
                        "/",
                        "out.print(new String(getClass().getResourceAsStream(\"/word\").readAllBytes()));");
        berth.lib("a.jar", new TestApp().file("word", "old"))
                .drop("shop", reader)
                .start();
        berth.kill();
        berth.put("lib/a.jar", new byte[100]).start();

        assertThat(berth.text("/shop/")).isEqualTo("old");
        berth.awaitLog("last good copy", "lib/a.jar is not a whole jar");
        berth.lib("a.jar", new TestApp().file("word", "new")).awaitText("/shop/", "new");
    }

    /** A limit on the size of files makes writes fail as a full disk does, and needs no privilege. */
    @Test
    void aFullDiskFailsThatDeploymentCleanly() throws Exception {
        Prerequisites.require(Files.exists(PRLIMIT), "prlimit is not installed");
        berth.drop("shop", shop("v1")).start();
        limitFileSize("1000000:");
        TestApp large = shop("v2").file("large.bin", new byte[2_000_000]);
        berth.drop("shop", large).awaitLog("shop.war could not be copied", "free disk space");

        assertThat(berth.text("/shop/version.txt")).isEqualTo("v1");
        berth.await(
                () -> assertThat(home.resolve("work/apps/shop/blobs/incoming")).doesNotExist());
        limitFileSize("10000000:");
        berth.drop("shop", large).awaitText("/shop/version.txt", "v2");
    }

    @Test
    void openFilesAndDiskUseStayFlatOverRedeploys() throws Exception {
        Prerequisites.require(Files.exists(Path.of("/proc/self/fd")), "there is no /proc");
        berth.settings("keep-snapshots=3").start();
        redeploy(1, 5);
        long open = openFiles();
        long files = filesInHome();

        redeploy(6, 30);

        // One leak in each redeploy would add 25, while the JVM may open a file or two of its own.
        berth.await(() -> assertThat(openFiles()).isLessThan(open + 5));
        berth.await(() -> assertThat(filesInHome()).isLessThanOrEqualTo(files));
    }

    @Test
    void accentsWorkUnderUtf8AndAreNamedAsTheCauseUnderPosix() throws Exception {
        Prerequisites.require(System.getProperty("os.name").equals("Linux"), "only Linux spells names by the locale");
        berth.drop("staged", shop("v1"))
                .drop("plain", shop("v1"))
                .drop("inner", shop("v1").file("\u00e9.txt", "e"));
        // The shell can spell the name whatever this JVM's own locale is.
        run("sh", "-c", "mv deploy/staged.war deploy/caf$(printf '\\303\\251').war");
        berth.start();
        assertThat(berth.text("/caf%C3%A9/version.txt")).isEqualTo("v1");
        assertThat(berth.text("/inner/%C3%A9.txt")).isEqualTo("e");
        berth.kill();

        berth.env("LC_ALL", "POSIX").start();

        assertThat(berth.text("/plain/version.txt")).isEqualTo("v1");
        berth.await(() -> assertThat(berth.log())
                .containsPattern("deploy/caf.*is ignored.*locale")
                .containsPattern("inner.*refused.*locale")
                .contains("LC_CTYPE=C.UTF-8"));
        berth.kill();
        run("rm", "-r", "deploy", "data", "work");
    }

    private void redeploy(int from, int to) throws IOException {
        for (int i = from; i <= to; i++) {
            berth.drop(
                    "shop",
                    shop("v" + i)
                            .file(
                                    "WEB-INF/lib/a.jar",
                                    new TestApp().file("a", "v" + i).jar()));
            berth.awaitText("/shop/version.txt", "v" + i);
            berth.text("/shop/save?upload.txt");
        }
        berth.await(() -> assertThat(roots()).hasSize(1));
        berth.await(() -> assertThat(Listing.children(home.resolve("work/apps/shop/snapshots")))
                .hasSize(3));
    }

    private List<Path> roots() throws IOException {
        return Listing.children(home.resolve("data/shop")).stream()
                .filter(RootFolders::isRoot)
                .toList();
    }

    /** Without sockets, which are the test's own idle connections. */
    private long openFiles() throws IOException {
        return Listing.children(Path.of("/proc/" + berth.pid() + "/fd")).stream()
                .filter(descriptor -> Files.isRegularFile(descriptor) || Files.isDirectory(descriptor))
                .count();
    }

    /** Without the journal, which grows to its own limit. */
    private long filesInHome() throws IOException {
        return FileTree.EMPTY.refresh(home.resolve("work")).files().count()
                + FileTree.EMPTY.refresh(home.resolve("data")).files().count()
                - Listing.children(home.resolve("data/shop/history")).size();
    }

    private void limitFileSize(String bytes) throws IOException, InterruptedException {
        run(PRLIMIT.toString(), "--pid", String.valueOf(berth.pid()), "--fsize=" + bytes);
    }

    private void run(String... command) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder(command).directory(home.toFile()).start().waitFor())
                .isZero();
    }
}
