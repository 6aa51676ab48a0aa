package dev.berth.core.loading;

import static dev.berth.core.loading.Loaders.which;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.instrument.ClassFileTransformer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.ProtectionDomain;
import java.util.zip.ZipFile;
import jdk.security.jarsigner.JarSigner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jars behave as under URLClassLoader. Most tests ask twice, since the second loader is served from memory. */
class JarsTest {
    private static final String MANIFEST = "META-INF/MANIFEST.MF";
    private static final String WHICH = "lib/Which.class";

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
    void aJarThatChangesUnderItsNameIsReadAgain() throws Exception {
        AppLoader first = loaders.app(loaders.jar("a.jar", which("one")));
        assertThat(which(first)).isEqualTo("one");
        first.close();

        assertThat(which(loaders.app(loaders.jar("a.jar", which("two"))))).isEqualTo("two");
    }

    @Test
    void anEqualJarElsewhereGivesItsOwnLocationAndManifest() throws Exception {
        TestApp library = which("a").file(MANIFEST, "Manifest-Version: 1.0\nImplementation-Version: 4.2\n");
        for (String name : new String[] {"cold.jar", "warm.jar"}) {
            Path jar = loaders.jar(name, library);
            Class<?> type = loaders.app(jar).loadClass("lib.Which");

            assertThat(Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI()))
                    .isEqualTo(jar);
            assertThat(type.getPackage().getImplementationVersion()).isEqualTo("4.2");
        }
    }

    @Test
    void aMultiReleaseJarGivesTheNewestClassThatThisJavaRuns() throws Exception {
        Path jar = loaders.jar(
                "a.jar",
                which("base")
                        .file(MANIFEST, "Manifest-Version: 1.0\nMulti-Release: true\n")
                        .file(
                                "META-INF/versions/11/" + WHICH,
                                which("eleven").classes().get(WHICH))
                        .file(
                                "META-INF/versions/99/" + WHICH,
                                which("future").classes().get(WHICH)));

        assertThat(which(loaders.app(jar))).isEqualTo("eleven");
        assertThat(which(loaders.app(jar))).isEqualTo("eleven");
    }

    @Test
    void aManifestsClassPathComesRightAfterItsJar() throws Exception {
        loaders.jar("extra/named.jar", which("named"));
        Path naming = loaders.jar(
                "a.jar", new TestApp().file(MANIFEST, "Manifest-Version: 1.0\nClass-Path: gone.jar extra/named.jar\n"));
        AppLoader app = loaders.app(naming, loaders.jar("b.jar", which("later")));

        assertThat(which(app)).isEqualTo("named");
        assertThat(app.getResourceAsStream("which.txt")).hasContent("named");
    }

    @Test
    void aSealedPackageAdmitsNoClassFromAnotherJar() throws Exception {
        Path sealed = loaders.jar("a.jar", which("a").file(MANIFEST, "Manifest-Version: 1.0\nSealed: true\n"));
        Path other = loaders.jar("b.jar", new TestApp().source("package lib; public class Other {}"));
        AppLoader sealedFirst = loaders.app(sealed, other);
        AppLoader otherFirst = loaders.app(sealed, other);

        assertThat(sealedFirst.loadClass("lib.Which").getPackage().isSealed()).isTrue();
        assertThatThrownBy(() -> sealedFirst.loadClass("lib.Other")).hasMessageContaining("sealing violation");
        assertThat(otherFirst.loadClass("lib.Other").getPackage().isSealed()).isFalse();
        assertThatThrownBy(() -> otherFirst.loadClass("lib.Which")).hasMessageContaining("sealing violation");
    }

    @Test
    void aSignedJarGivesItsSignersAndRefusesAChangedClass() throws Exception {
        Path signed = sign(loaders.jar("plain.jar", which("a")));
        Path changed = Files.copy(signed, folder.resolve("changed.jar"));
        try (FileSystem zip = FileSystems.newFileSystem(changed)) {
            Files.write(zip.getPath(WHICH), which("b").classes().get(WHICH));
        }

        for (int round = 0; round < 2; round++) {
            assertThat(loaders.app(signed).loadClass("lib.Which").getSigners()).hasSize(1);
            assertThatThrownBy(() -> which(loaders.app(changed))).isInstanceOf(SecurityException.class);
        }
    }

    @Test
    void aTransformerChangesOnlyItsOwnLoadersClass() throws Exception {
        Path jar = loaders.jar("a.jar", which("plain"));
        AppLoader woven = loaders.app(jar);
        woven.addTransformer(new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader in, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
                System.arraycopy(which("woven").classes().get(WHICH), 0, bytes, 0, bytes.length);
                return bytes;
            }
        });

        assertThat(which(woven)).isEqualTo("woven");
        assertThat(which(loaders.app(jar))).isEqualTo("plain");
    }

    @Test
    void aClosedLoaderLoadsNothingMore() throws Exception {
        Path jar = loaders.jar("a.jar", which("a"));
        assertThat(which(loaders.app(jar))).isEqualTo("a");
        AppLoader closed = loaders.app(jar);
        closed.close();

        assertThatThrownBy(() -> which(closed)).isInstanceOf(ClassNotFoundException.class);
    }

    private Path sign(Path jar) throws Exception {
        Path store = folder.resolve("keys.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process making = new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-alias",
                        "test",
                        "-dname",
                        "CN=test",
                        "-storepass",
                        "secret",
                        "-keystore",
                        store.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(making.getInputStream().readAllBytes(), UTF_8);
        assertThat(making.waitFor()).as(output).isZero();
        char[] password = "secret".toCharArray();
        var key = (KeyStore.PrivateKeyEntry) KeyStore.getInstance(store.toFile(), password)
                .getEntry("test", new KeyStore.PasswordProtection(password));
        Path signed = folder.resolve("signed.jar");
        try (ZipFile in = new ZipFile(jar.toFile());
                OutputStream out = Files.newOutputStream(signed)) {
            new JarSigner.Builder(key).build().sign(in, out);
        }
        return signed;
    }
}
