package dev.berth.feature.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.berth.core.config.Refusal;
import dev.berth.core.extension.Feature;
import dev.berth.core.snapshot.OpenStore;
import dev.berth.core.snapshot.Root;
import dev.berth.core.watch.Listing;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** For tests that play the app, and write into its roots. */
abstract class OpenRoots extends OpenStore {
    @Override
    protected Feature newFeature() {
        return new FilesFeature();
    }

    static TestApp shop(String version) {
        return new TestApp()
                .file("index.html", version)
                .file("same.txt", "same")
                .file("WEB-INF/app.conf", "shipped");
    }

    Root serve(TestApp app) throws IOException, Refusal {
        Root root = root(take(app));
        root.beforeSwitch();
        return root;
    }

    static Path write(Root root, String path, String content) throws IOException {
        Path file = root.dir().resolve(path);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }

    static Path replace(Root root, String path, String content) throws IOException {
        return Files.move(write(root, path + "+", content), root.dir().resolve(path), ATOMIC_MOVE);
    }

    List<Path> roots() throws IOException {
        return Listing.children(home.resolve("data/shop")).stream()
                .filter(RootFolders::isRoot)
                .toList();
    }

    List<String> aside() throws IOException {
        return contents(home.resolve("data/shop/aside")).entrySet().stream()
                .map(file -> Path.of(file.getKey()).getFileName() + ": " + file.getValue())
                .toList();
    }

    static Map<String, String> contents(Path top) throws IOException {
        Map<String, String> contents = new HashMap<>();
        try (Stream<Path> files = Files.exists(top) ? Files.walk(top) : Stream.empty()) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                contents.put(top.relativize(file).toString(), Files.readString(file, ISO_8859_1));
            }
        }
        return contents;
    }
}
