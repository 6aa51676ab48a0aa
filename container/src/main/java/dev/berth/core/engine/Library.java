package dev.berth.core.engine;

import dev.berth.core.config.Refusal;
import dev.berth.core.loading.BerthLoader;
import dev.berth.core.loading.ClassScan;
import dev.berth.core.loading.LibraryContents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One entry of a class path, a jar or {@code WEB-INF/classes}, with what it holds. */
public record Library(Path path, boolean isJar, LibraryContents contents) {

    ClassScan scan() {
        return contents.scan();
    }

    static List<Library> of(BerthLoader loader, Map<Path, String> digests) throws Refusal {
        List<Library> libraries = new ArrayList<>();
        for (Path entry : loader.classPath()) {
            Path path = loader.locationOf(entry);
            try {
                libraries.add(
                        new Library(path, Files.isRegularFile(path), LibraryContents.of(path, digests.get(entry))));
            } catch (IOException e) {
                throw new Refusal(path.getFileName() + " cannot be read: " + e + ".", "Replace it with a whole copy.");
            }
        }
        return libraries;
    }
}
