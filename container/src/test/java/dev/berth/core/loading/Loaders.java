package dev.berth.core.loading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.config.Settings;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;

/** Builds loaders over small jars, and closes them. */
final class Loaders implements AutoCloseable {
    private final Path folder;
    private final List<BerthLoader> made = new ArrayList<>();

    Loaders(Path folder) {
        this.folder = folder;
    }

    /** A library whose class lib.Which prints as the text, as does its resource which.txt. */
    static TestApp which(String text) {
        return new TestApp()
                .source("package lib; public class Which { public String toString() { return \"" + text + "\"; } }")
                .file("which.txt", text);
    }

    static String which(ClassLoader loader) throws ReflectiveOperationException {
        return loader.loadClass("lib.Which").getConstructor().newInstance().toString();
    }

    Path jar(String path, TestApp library) throws IOException {
        Path jar = folder.resolve(path);
        Files.createDirectories(jar.getParent());
        return Files.write(jar, library.jar());
    }

    SharedLoader shared(Path... jars) {
        return kept(new SharedLoader("shared#1", List.of(jars), Settings.defaults()));
    }

    AppLoader app(Path... classPath) throws IOException {
        return app(shared(), false, classPath);
    }

    AppLoader app(SharedLoader shared, boolean parentFirst, Path... classPath) throws IOException {
        Map<Path, String> digests = new HashMap<>();
        for (Path path : classPath) {
            if (Files.isRegularFile(path)) {
                digests.put(path, DigestUtils.sha256Hex(Files.readAllBytes(path)));
            }
        }
        List<Path> paths = classPath.length == 0 ? List.of(folder.resolve("no-classes")) : List.of(classPath);
        AppLoader loader = kept(new AppLoader("shop#1", paths.get(0), shared, parentFirst, Settings.defaults()));
        assertThat(loader.open(paths, digests, path -> path)).isTrue();
        return loader;
    }

    @Override
    public void close() throws IOException {
        for (BerthLoader loader : made) {
            loader.close();
        }
    }

    private <T extends BerthLoader> T kept(T loader) {
        made.add(loader);
        return loader;
    }
}
