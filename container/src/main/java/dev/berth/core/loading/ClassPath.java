package dev.berth.core.loading;

import dev.berth.core.loading.ClassSource.ClassFile;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A loader's sources in URLClassLoader's order, with an index from each package to those that may hold it. */
final class ClassPath implements Closeable {
    private final Map<Path, ClassSource> sources = new LinkedHashMap<>();
    private final Map<String, List<ClassSource>> byFolder = new HashMap<>();
    /** An app may write into a folder at any time, so folders are asked for every package. */
    private final List<ClassSource> folders = new ArrayList<>();

    private final UnaryOperator<Path> location;

    /** @param location gives the place where the content of each path is read */
    ClassPath(List<Path> paths, Map<Path, String> digests, UnaryOperator<Path> location) {
        this.location = location;
        for (Path path : paths) {
            add(path, digests);
        }
    }

    Path locationOf(Path path) {
        return location.apply(path);
    }

    List<ClassSource> sources() {
        return List.copyOf(sources.values());
    }

    @Nullable
    ClassFile find(String name) throws IOException {
        for (ClassSource source : byFolder.getOrDefault(DelegationRule.folder(name), folders)) {
            ClassFile file = source.read(name);
            if (file != null) {
                return file;
            }
        }
        return null;
    }

    /** Whether it has all sources of the other, unchanged and in their order, and the rest have no class that is taken. */
    boolean onlyAddsTo(ClassPath other, Predicate<String> isTaken) throws IOException {
        Iterator<ClassSource> expected = other.sources.values().iterator();
        for (ClassSource source : sources.values()) {
            boolean fits = other.sources.containsKey(source.path)
                    ? source.isSameAs(expected.next())
                    : source.classFiles().stream()
                            .map(file ->
                                    file.substring(0, file.lastIndexOf('.')).replace('/', '.'))
                            .noneMatch(isTaken);
            if (!fits) {
                return false;
            }
        }
        return !expected.hasNext();
    }

    @Override
    public void close() throws IOException {
        for (ClassSource source : sources.values()) {
            source.close();
        }
    }

    private void add(Path path, Map<Path, String> digests) {
        if (sources.containsKey(path)) {
            return;
        }
        ClassSource source = new ClassSource(path, locationOf(path), digests.get(path));
        sources.put(path, source);
        if (!source.isJar) {
            folders.add(source);
            for (List<ClassSource> candidates : byFolder.values()) {
                candidates.add(source);
            }
        }
        for (String folder : source.index.folders()) {
            byFolder.computeIfAbsent(folder, first -> new ArrayList<>(folders)).add(source);
        }
        for (String reference : source.index.classPath()) {
            Path named = resolve(path, reference);
            if (named != null
                    && (reference.endsWith("/")
                            ? Files.isDirectory(locationOf(named))
                            : Files.isRegularFile(locationOf(named)))) {
                add(named, digests);
            }
        }
    }

    private static @Nullable Path resolve(Path jar, String reference) {
        try {
            URI uri = jar.toUri().resolve(reference);
            return "file".equals(uri.getScheme()) ? Path.of(uri) : null;
        } catch (IllegalArgumentException | FileSystemNotFoundException noFile) {
            return null;
        }
    }
}
