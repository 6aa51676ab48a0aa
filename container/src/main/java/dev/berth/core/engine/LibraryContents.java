package dev.berth.core.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.loading.DigestCache;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * All that the engine needs from one jar or folder of classes, read in one pass. It holds text only and never changes
 * afterwards, so every generation with an equal jar can share it.
 */
final class LibraryContents {
    private static final DigestCache<LibraryContents> KNOWN = new DigestCache<>(32, LibraryContents::bytes);

    final ClassScan scan = new ClassScan();
    final List<String> initializers = new ArrayList<>();
    final List<String> tlds = new ArrayList<>();
    boolean tldsHaveListeners;
    boolean hasResources;
    boolean hasDriver;
    byte @Nullable [] fragment;

    private interface Entry {
        InputStream open() throws IOException;
    }

    private LibraryContents() {}

    static LibraryContents of(Path source, @Nullable String digest) throws IOException {
        return KNOWN.get(digest, () -> Files.isRegularFile(source) ? ofJar(source) : ofFolder(source));
    }

    private static LibraryContents ofJar(Path path) throws IOException {
        LibraryContents contents = new LibraryContents();
        try (JarFile jar = new JarFile(path.toFile(), false, ZipFile.OPEN_READ, JarFile.runtimeVersion())) {
            for (JarEntry entry : jar.versionedStream().toList()) {
                contents.add(entry.getName(), () -> jar.getInputStream(entry));
            }
        }
        return contents;
    }

    private static LibraryContents ofFolder(Path folder) throws IOException {
        LibraryContents contents = new LibraryContents();
        if (Files.isDirectory(folder)) {
            try (Stream<Path> files = Files.find(folder, Integer.MAX_VALUE, (file, kind) -> !kind.isDirectory())) {
                for (Path file : files.sorted().toList()) {
                    String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
                    contents.add(name, () -> Files.newInputStream(file));
                }
            }
        }
        return contents;
    }

    private void add(String name, Entry entry) throws IOException {
        if (name.startsWith("META-INF/resources/")) {
            hasResources = true;
        }
        if (name.endsWith(".class")) {
            scan.add(name, read(entry));
        } else if (name.equals("META-INF/web-fragment.xml")) {
            fragment = read(entry);
        } else if (name.equals("META-INF/services/java.sql.Driver")) {
            hasDriver = true;
        } else if (name.equals("META-INF/services/jakarta.servlet.ServletContainerInitializer")) {
            new String(read(entry), UTF_8)
                    .lines()
                    .map(line ->
                            line.replaceFirst("#.*", "").replace("\ufeff", "").strip())
                    .filter(line -> !line.isEmpty())
                    .forEach(initializers::add);
        } else if (name.startsWith("META-INF/") && name.endsWith(".tld")) {
            tlds.add(name);
            // Without its zero bytes, the word is the same in UTF-16.
            tldsHaveListeners |=
                    new String(read(entry), ISO_8859_1).replace("\0", "").contains("listener-class");
        }
    }

    private static byte[] read(Entry entry) throws IOException {
        try (InputStream in = entry.open()) {
            return in.readAllBytes();
        }
    }

    private long bytes() {
        return 500 + scan.bytes() + 100L * tlds.size() + (fragment == null ? 0 : fragment.length);
    }
}
