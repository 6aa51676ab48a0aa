package dev.berth.core.watch;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.config.Home;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A wait of one hour stands for "never", so that no test depends on how fast it runs. */
class WatcherTest implements Watcher.Listener {
    private static final byte[] WAR = new TestApp().file("index.html", "v1").zip();

    @TempDir
    Path home;

    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final Map<String, Drop> drops = new ConcurrentHashMap<>();
    private Path deploy;
    private Watcher watcher;
    private int markers;

    @BeforeEach
    void makeHome() throws IOException {
        deploy = Files.createDirectories(home.resolve("deploy"));
    }

    @AfterEach
    void stop() {
        watcher.close();
    }

    @Test
    void takesAWarTheMomentItIsWhole() throws Exception {
        start("quiet-time=1h", "stall-time=1h", "scan-time=1h");
        Files.write(deploy.resolve("shop.war"), Arrays.copyOf(WAR, WAR.length - 1));
        awaitHeard("arriving shop");
        assertThat(drops).isEmpty();

        Files.write(deploy.resolve("shop.war"), new byte[] {WAR[WAR.length - 1]}, APPEND);
        awaitHeard("dropped shop.war");
    }

    @Test
    void namesAWarThatStallsAndTakesItLater() throws Exception {
        Files.write(deploy.resolve("shop.war"), Arrays.copyOf(WAR, 40));
        assertThat(start()).containsExactly("shop");
        await(() -> assertThat(heard).anyMatch(line -> line.contains("deploy/shop.war is not a whole WAR")));

        put("deploy/shop.war", WAR);
        awaitHeard("dropped shop.war");
    }

    @ParameterizedTest
    @ValueSource(strings = {"file-events=false", "scan-time=1h"})
    void scanningAndEventsEachNoticeADeepChangeOfTheSameSizeAndTime(String alone) throws Exception {
        Path deep = put("deploy/shop/WEB-INF/classes/a/b/C.class", new byte[] {1});
        start(alone);
        awaitHeard("dropped shop");
        Drop first = drops.get("shop");

        FileTime time = Files.getLastModifiedTime(deep);
        await(() -> {
            Files.setLastModifiedTime(Files.write(deep, new byte[] {2}), time);
            assertThat(first.unchanged()).isFalse();
        });
        await(() -> assertThat(drops.get("shop")).isNotSameAs(first).matches(Drop::unchanged));
    }

    @Test
    void aDirectoryWaitsForTheQuietTime() throws Exception {
        put("deploy/shop/index.html", WAR);
        assertThat(start("quiet-time=1h")).containsExactly("shop");
        awaitALook();
        assertThat(heard).contains("arriving shop").doesNotContain("dropped shop");
    }

    @Test
    void aDirectoryFoundAtStartDoesNotWaitAgain() throws Exception {
        put("deploy/shop/index.html", WAR);
        await(() -> assertThat(Listing.of(deploy.resolve("shop"), false).ageMillis())
                .isGreaterThan(20));
        start("quiet-time=20ms");
        assertThat(heard).containsExactly("dropped shop");
    }

    @Test
    void waitsLongerUntilFilesThatVanishedAreBack() throws Exception {
        put("deploy/shop/WEB-INF/a", WAR);
        put("deploy/shop/WEB-INF/b", WAR);
        start("quiet-time=0ms", "vanish-time=1h");
        heard.clear();

        Files.delete(deploy.resolve("shop/WEB-INF/b"));
        // Only a look after the deletion can tell it from a plain edit, and looks at one directory are 10 ms apart.
        long deleted = WatchTimes.now();
        await(() -> assertThat(WatchTimes.now()).isGreaterThan(deleted + 20));
        awaitALook();
        assertThat(heard).doesNotContain("dropped shop");

        put("deploy/shop/WEB-INF/new", WAR);
        awaitALook();
        assertThat(heard).doesNotContain("dropped shop");

        put("deploy/shop/WEB-INF/b", WAR);
        awaitHeard("dropped shop");
    }

    @ParameterizedTest
    @ValueSource(strings = {".big.jar.Ab12Cd", "big.jar.filepart"})
    void waitsForAFileThatIsStillUnderItsTransferName(String temporary) throws Exception {
        put("deploy/shop/WEB-INF/lib/a.jar", WAR);
        start("quiet-time=0ms", "vanish-time=1h");
        heard.clear();

        for (String folder : List.of("deploy/shop/WEB-INF/lib/", "lib/")) {
            put(folder + temporary, WAR);
            put(folder + "small.jar", WAR);
        }
        put("conf/apps/shop.properties", new byte[0]);
        awaitHeard("settings shop");
        awaitALook();
        assertThat(heard).doesNotContain("dropped shop", "lib");

        for (String folder : List.of("deploy/shop/WEB-INF/lib/", "lib/")) {
            Files.move(home.resolve(folder + temporary), home.resolve(folder + "big.jar"));
        }
        awaitHeard("dropped shop");
        awaitHeard("lib");
    }

    @Test
    void removesADropThatStaysAbsent() throws Exception {
        Path war = put("deploy/shop.war", WAR);
        put("deploy/shop.jar", WAR);
        start();
        Files.delete(war);
        awaitHeard("removed shop");
    }

    @Test
    void aDeployFolderThatCannotBeReadRemovesNothing() throws Exception {
        put("deploy/shop.war", WAR);
        start("undeploy-time=0ms");
        Watcher held = watcher;
        synchronized (held) {
            Files.move(deploy, home.resolve("elsewhere"));
        }
        put("lib/one.jar", WAR);
        awaitHeard("lib");
        put("conf/apps/shop.properties", new byte[0]);
        awaitHeard("settings shop");

        Files.createSymbolicLink(deploy, home.resolve("elsewhere"));
        awaitALook();
        assertThat(heard).doesNotContain("removed shop");
    }

    @ParameterizedTest
    @CsvSource({
        "shop.war,        shop/WEB-INF/x,      shop,       shop.war",
        "shop##10.war,    shop##9.war,         shop,       shop##10.war",
        "shop##1.10.war,  shop##1.9.war,       shop,       shop##1.10.war",
        "shop##2/WEB-INF/x, shop.war,          shop,       shop##2",
        "a#b.war,         a#b/notes.txt,       a#b,        a#b.war",
        "My Shop 1.2.WAR, My Shop 1.2.war.part, My Shop 1.2, My Shop 1.2.WAR",
        "x.war/index.jsp, x.war~,              x,          x.war"
    })
    void theNameGivesTheAppAndTheWinner(String one, String other, String app, String winner) throws Exception {
        put("deploy/" + one, WAR);
        put("deploy/" + other, WAR);
        assertThat(start("quiet-time=0ms")).containsExactly(app);
        assertThat(heard).containsExactly("dropped " + winner);
    }

    @Test
    void ignoresWhatIsNoDrop() throws Exception {
        for (String name : List.of(
                ".shop.war",
                ".shop.war.Ab12Cd",
                "._shop.war",
                "shop.war.filepart",
                "shop.war.crdownload",
                "~$shop.war",
                "README.txt",
                "lost+found/WEB-INF/x",
                "shop.tmp/WEB-INF/x",
                ".git/index.html",
                "notes/todo.txt",
                "#.war",
                "a;b.war")) {
            put("deploy/" + name, WAR);
        }
        Files.createSymbolicLink(deploy.resolve("dangling"), home.resolve("nowhere"));
        assertThat(start()).isEmpty();
        assertThat(heard).isEmpty();
    }

    @Test
    void anEditorsFilesInsideADirectoryAreNoChange() throws Exception {
        put("deploy/shop/WEB-INF/web.xml", WAR);
        start("quiet-time=0ms");
        for (String name :
                List.of("WEB-INF/.web.xml.swp", "WEB-INF/web.xml~", "WEB-INF/.web.xml.Ab12Cd", ".git/HEAD")) {
            put("deploy/shop/" + name, WAR);
        }
        assertThat(drops.get("shop").unchanged()).isTrue();
    }

    @Test
    void namesWhatIsAmbiguousOrNoWar() throws Exception {
        put("deploy/shop##1.war", WAR);
        Path twin = put("deploy/shop##01.war", WAR);
        put("deploy/boot.jar", WAR);
        Files.createSymbolicLink(deploy.resolve("circle"), Path.of("circle"));
        start();
        await(() -> assertThat(String.join("\n", heard))
                .contains("are the same version of one app", "deploy/boot.jar is not a WAR", "circle makes a loop"));

        Files.delete(twin);
        awaitHeard("dropped shop##1.war");
    }

    @Test
    void tomcatsUnpackedCopyDoesNotServeWhileTheWarIsReplaced() throws Exception {
        put("deploy/shop/WEB-INF/web.xml", WAR);
        Path war = put("deploy/shop.war", WAR);
        start("quiet-time=0ms", "vanish-time=1h");
        heard.clear();

        Files.delete(war);
        awaitALook();
        put("deploy/shop.war", WAR);
        awaitHeard("dropped shop.war");
        assertThat(heard).doesNotContain("dropped shop");
    }

    @Test
    void followsALinkThatMovesFurtherDownTheChain() throws Exception {
        put("v1/index.html", WAR);
        put("v2/index.html", WAR);
        Files.createSymbolicLink(home.resolve("current"), Path.of("v1"));
        Files.createSymbolicLink(deploy.resolve("shop"), home.resolve("current"));
        start("quiet-time=0ms");
        heard.clear();

        Files.move(Files.createSymbolicLink(home.resolve("next"), Path.of("v2")), home.resolve("current"), ATOMIC_MOVE);
        awaitHeard("dropped shop");
    }

    @Test
    void reportsAgainWhereAChangeCameAndWentUnseen() throws Exception {
        put("deploy/shop/index.html", WAR);
        start("quiet-time=0ms");
        Watcher held = watcher;
        synchronized (held) {
            heard.clear();
            Path passing = put("deploy/shop/sedAb12Cd", WAR);
            assertThat(drops.get("shop").unchanged()).isFalse();
            Files.delete(passing);
        }
        awaitHeard("dropped shop");
    }

    @Test
    void saysNothingOfWhatACommandChanges() throws Exception {
        start();
        watcher.pause("shop");
        Path war = put("deploy/shop.war", WAR);
        awaitALook();
        Drop drop = watcher.resume("shop").orElseThrow();
        assertThat(drop.path()).isEqualTo(war);
        assertThat(drop.touched()).isEqualTo(FileStamp.of(war).mtime());
        awaitALook();
        assertThat(heard).noneMatch(line -> line.contains("shop"));
    }

    @Test
    void aLibraryIsReportedOnlyOnceItIsWhole() throws Exception {
        start("stall-time=1h");
        put("lib/one.jar", Arrays.copyOf(WAR, 40));
        put("conf/apps/shop.properties", new byte[0]);
        awaitHeard("settings shop");
        assertThat(heard).doesNotContain("lib");

        put("lib/one.jar", WAR);
        awaitHeard("lib");
    }

    private Set<String> start(String... settings) throws Refusal {
        Map<String, String> flags = new HashMap<>();
        WatchSettings.SERVER.stream()
                .filter(setting -> setting.key().endsWith("-time"))
                .forEach(setting -> flags.put(setting.key(), "20ms"));
        for (String setting : settings) {
            flags.put(setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
        }
        Home where = new Home(home);
        watcher = new Watcher(where, Settings.ofServer(where, WatchSettings.SERVER, flags, Map.of()), this);
        return watcher.start(List.of());
    }

    private Path put(String path, byte[] content) throws IOException {
        Path target = home.resolve(path);
        Files.createDirectories(target.getParent());
        return Files.move(Files.write(home.resolve("staged"), content), target, ATOMIC_MOVE);
    }

    /** Returns once the watcher has gone round a few times. */
    private void awaitALook() throws IOException {
        for (int i = 0; i < 3; i++) {
            String marker = "marker" + ++markers + ".war";
            put("deploy/" + marker, WAR);
            awaitHeard("dropped " + marker);
        }
    }

    private void awaitHeard(String line) {
        await(() -> assertThat(heard).contains(line));
    }

    private static void await(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(Berth.PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .untilAsserted(assertion);
    }

    @Override
    public void arriving(String app) {
        heard.add("arriving " + app);
    }

    @Override
    public void dropped(Drop drop) {
        drops.put(drop.app(), drop);
        heard.add("dropped " + drop.path().getFileName());
    }

    @Override
    public void stalled(String app, Problem problem) {
        heard.add("stalled " + app + ": " + problem);
    }

    @Override
    public void removed(String app) {
        heard.add("removed " + app);
    }

    @Override
    public void libChanged() {
        heard.add("lib");
    }

    @Override
    public void settingsChanged(String app) {
        heard.add("settings " + app);
    }
}
