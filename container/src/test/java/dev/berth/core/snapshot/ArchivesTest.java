package dev.berth.core.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.core.config.Refusal;
import dev.berth.core.watch.FileNames;
import dev.berth.e2e.Prerequisites;
import dev.berth.e2e.TestApp;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.commons.compress.archivers.zip.Zip64Mode;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream.UnicodeExtraFieldPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Drops as people make them. An equal id means that the result is that of the clean drop. */
class ArchivesTest extends OpenStore {
    private static TestApp shop() {
        return TestApp.version("v1").file("css/site.css", "b {}").lib("a.jar", new TestApp().file("a.txt", "a"));
    }

    @Test
    void aDirectoryAndItsWarAreTheSame() throws Exception {
        Path directory = shop().file(".git/HEAD", "x")
                .file(".env", "secret")
                .file("css/site.css~", "x")
                .file("WEB-INF/lib/.b.jar.Ab12Cd", "x")
                .file("WEB-INF/classes/app/._Version.class", "x")
                .writeTo(home.resolve("shop"));
        assertThat(take(directory).id()).isEqualTo(take(shop()).id());
    }

    @Test
    void hiddenFilesThatAnAppNeedsAreKept() throws Exception {
        TestApp app = shop().file(".well-known/security.txt", "x").file("WEB-INF/classes/.env", "x");
        assertThat(take(app.writeTo(home.resolve("shop"))).files())
                .containsKeys(".well-known/security.txt", "WEB-INF/classes/.env");
    }

    @ParameterizedTest
    @ValueSource(strings = {"./", "shop/", "target/shop-1.0/"})
    void zippedFromAnyFolderOnAMac(String prefix) throws Exception {
        Map<String, byte[]> files = renamed(shop(), name -> prefix + name);
        files.put("__MACOSX/" + prefix + "WEB-INF/classes/app/._Version.class", new byte[] {0, 5, 22, 7});
        files.put(prefix + ".DS_Store", new byte[1]);
        assertThat(take(TestApp.zip(files)).id()).isEqualTo(take(shop()).id());
    }

    @Test
    void pagesAloneAreUnwrappedOnlyFromAFolderOfTheWarsName() throws Exception {
        assertThat(take(new TestApp().file("shop/index.html", "x")).files()).containsOnlyKeys("index.html");
        Snapshot other = take(new TestApp().file("site/index.html", "x"));
        assertThat(other.files()).containsKey("site/index.html");
        assertThat(other.notes()).singleElement().asString().contains("All of shop.war lies in site/");
    }

    @Test
    void aFolderThatIsStoredAsAnEmptyFileIsAFolder() throws Exception {
        assertThat(take(shop().file("css", "").file("WEB-INF", "")).id())
                .isEqualTo(take(shop()).id());
    }

    @Test
    void withBackslashesZip64ACommentOrALaunchScript() throws Exception {
        String clean = take(shop()).id();
        ByteArrayOutputStream script = new ByteArrayOutputStream();
        script.write("#!/bin/sh\nexec java -jar \"$0\"\n".getBytes(UTF_8));
        script.write(shop().zip());

        assertThat(take(TestApp.zip(renamed(shop(), name -> name.replace('/', '\\'))))
                        .id())
                .isEqualTo(clean);
        assertThat(take(pack(shop().files(), zip -> zip.setUseZip64(Zip64Mode.Always)))
                        .id())
                .isEqualTo(clean);
        assertThat(take(pack(shop().files(), zip -> zip.setComment("built on Friday")))
                        .id())
                .isEqualTo(clean);
        assertThat(take(script.toByteArray()).id()).isEqualTo(clean);
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, cafe\u0301.txt, false", "IBM437, caf\u00e9.txt, false", "windows-1252, caf\u00e9.txt, true"})
    void accentsAsMacOsWindowsAndWinZipWriteThem(String encoding, String name, boolean extraField) throws Exception {
        Prerequisites.require(FileNames.canEncode(name), "the locale cannot spell accents");
        byte[] war = pack(Map.of(name, new byte[1]), zip -> {
            zip.setEncoding(encoding);
            zip.setUseLanguageEncodingFlag(false);
            zip.setCreateUnicodeExtraFields(
                    extraField ? UnicodeExtraFieldPolicy.ALWAYS : UnicodeExtraFieldPolicy.NEVER);
        });
        assertThat(take(war).files()).containsOnlyKeys("caf\u00e9.txt");
    }

    @Test
    void noPartOfAWarIsTakenEvenWhereItEndsWithAWholeJar() throws Exception {
        byte[] war = pack(shop().files(), zip -> zip.setLevel(0));
        for (int length = 0; length < war.length; length += length < war.length - 800 ? 97 : 3) {
            byte[] part = Arrays.copyOf(war, length);
            assertThatThrownBy(() -> take(part)).as("%d bytes", length).isInstanceOf(IncompleteWar.class);
        }
    }

    @Test
    void aWrongChecksumIsFoundThoughAnEarlierWarHadTheSameEntry() throws Exception {
        byte[] noise = new byte[200_000];
        new Random(1).nextBytes(noise);
        byte[] war = pack(Map.of("video.bin", noise), zip -> zip.setLevel(0));
        String id = take(war).id();
        assertThat(take(war).id()).isEqualTo(id);

        war[100_000] ^= 1;
        assertThatThrownBy(() -> take(war)).isInstanceOf(IncompleteWar.class).hasMessageContaining("video.bin");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../evil", "a/../../evil", "..\\evil", "/tmp/evil", "C:\\evil"})
    void anEntryThatEscapesIsRefused(String name) {
        assertThatThrownBy(() -> take(shop().file(name, "x"))).hasMessageContaining("evil of shop.war escapes");
    }

    @Test
    void limitsHoldForWarsAndDirectories() throws Exception {
        reopen(Map.of("max-drop-size", "100k", "max-drop-entries", "20"));
        TestApp large = shop().file("zeros", new byte[110_000]);
        TestApp many = shop();
        for (int i = 0; i < 20; i++) {
            many.file("f" + i, "");
        }
        assertThatThrownBy(() -> take(large)).hasMessageContaining("max-drop-size");
        assertThatThrownBy(() -> take(large.writeTo(home.resolve("a")))).hasMessageContaining("max-drop-size");
        assertThatThrownBy(() -> take(shop().file("a/".repeat(30_000) + "deep", "")))
                .hasMessageContaining("max-drop-entries");
        assertThatThrownBy(() -> take(many)).hasMessageContaining("max-drop-entries");
        assertThatThrownBy(() -> take(many.writeTo(home.resolve("b")))).hasMessageContaining("max-drop-entries");
    }

    @Test
    void anEntryThatUnderstatesItsSizeIsRefusedAndLeavesNothing() {
        byte[] war = new TestApp().file("zeros", new byte[5_000_000]).zip();
        int listed = new String(war, ISO_8859_1).lastIndexOf("PK\1\2");
        ByteBuffer.wrap(war).order(ByteOrder.LITTLE_ENDIAN).putInt(listed + 24, 100_000);
        assertThatThrownBy(() -> take(war)).hasMessageContaining("zeros is damaged");
        assertThat(home.resolve("work/apps")).isEmptyDirectory();
    }

    @Test
    void mistakesAreNamedWithTheirFile() {
        byte[] jar = shop().jar();
        byte[] whole = TestApp.version("v1").classes().get("app/Version.class");
        String path = "WEB-INF/classes/app/Version.class";

        assertRefused(
                shop().file("WEB-INF/lib/b.jar", Arrays.copyOf(jar, jar.length / 2)),
                "WEB-INF/lib/b.jar is not a whole jar");
        assertRefused(shop().file(path, "<html>"), path + " is not a class file");
        assertRefused(shop().file(path, Arrays.copyOf(whole, whole.length / 2)), path + " is not a whole class file");
        assertRefused(shop().file(path, forJava99(whole)), "app.Version needs Java 99");
        assertRefused(new TestApp().file("BOOT-INF/classes/App.class", whole), "executable jar");
        assertRefused(new TestApp().file("app/Main.class", whole), "executable jar");
        assertRefused(new TestApp().file("shop-1.0.war", jar), "holds one: shop-1.0.war");
        assertRefused(new TestApp().file("web-inf/web.xml", ""), "in place of WEB-INF/");
        assertRefused(new TestApp().file("a/WEB-INF/web.xml", "").file("b/WEB-INF/web.xml", ""), "more than one app");
        assertRefused(shop().file("css", "x"), "both as a file and as a folder");
        assertRefused(new TestApp(), "holds no files");
    }

    @Test
    void aLibrarysUnusedClassIsNoReason() throws Exception {
        byte[] newer = forJava99(TestApp.version("v1").classes().get("app/Version.class"));
        TestApp library = new TestApp().file("New.class", newer).file("Junk.class", "junk");
        assertThat(take(shop().file("WEB-INF/lib/b.jar", library.jar())).files())
                .containsKey("WEB-INF/lib/b.jar");
    }

    @Test
    void linksLeadOutOnlyFromWebInfUnlessTheSettingAllows() throws Exception {
        Path drop = shop().writeTo(home.resolve("shop"));
        Path outside = new TestApp().file("x.txt", "x").writeTo(home.resolve("outside"));
        Files.createSymbolicLink(drop.resolve("WEB-INF/conf"), outside);
        Files.createSymbolicLink(drop.resolve("pictures"), outside);
        Files.createSymbolicLink(drop.resolve("code"), Path.of("WEB-INF"));
        Files.createSymbolicLink(drop.resolve("style"), Path.of("css"));

        Snapshot snapshot = take(drop);
        assertThat(snapshot.files())
                .containsKeys("WEB-INF/conf/x.txt", "style/site.css")
                .doesNotContainKeys("pictures/", "code/");
        assertThat(snapshot.notes()).anyMatch(note -> note.matches("pictures is left out.*follow-links=true.*"));
        assertThat(store.take("shop", drop, settings(Map.of("follow-links", "true")))
                        .files())
                .containsKey("pictures/x.txt");
    }

    @ParameterizedTest
    @ValueSource(strings = {"..", "circle"})
    void aLoopIsRefused(String target) throws Exception {
        Path drop = shop().writeTo(home.resolve("shop"));
        Files.createSymbolicLink(drop.resolve("css/circle"), Path.of(target));
        assertThatThrownBy(() -> take(drop)).hasMessageContainingAll("css/circle", "loop");
    }

    private void assertRefused(TestApp app, String message) {
        assertThatThrownBy(() -> take(app)).isInstanceOf(Refusal.class).hasMessageContaining(message);
    }

    private static byte[] forJava99(byte[] classFile) {
        return ByteBuffer.wrap(classFile.clone()).putShort(6, (short) (44 + 99)).array();
    }

    private static Map<String, byte[]> renamed(TestApp app, UnaryOperator<String> rename) {
        Map<String, byte[]> files = new TreeMap<>();
        app.files().forEach((name, bytes) -> files.put(rename.apply(name), bytes));
        return files;
    }

    private static byte[] pack(Map<String, byte[]> files, Consumer<ZipArchiveOutputStream> options) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(bytes)) {
            options.accept(zip);
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                zip.putArchiveEntry(new ZipArchiveEntry(file.getKey()));
                zip.write(file.getValue());
                zip.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }
}
