package dev.berth.core.loading;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * All that Berth needs to know of one jar or folder of classes, read in one pass. It holds only text and never changes
 * afterwards, so every generation with an equal jar can share it.
 */
public final class LibraryContents {
    private static final DigestCache<LibraryContents> KNOWN = new DigestCache<>(32, LibraryContents::bytes);
    private static final String SERVICES = "META-INF/services/";

    private final ClassScan scan = new ClassScan();
    private final Map<String, List<String>> services = new HashMap<>();
    private final List<String> tlds = new ArrayList<>();
    private boolean tldsHaveListeners;
    private boolean hasResources;
    private byte @Nullable [] fragment;

    private interface Entry {
        InputStream open() throws IOException;
    }

    private LibraryContents() {}

    /** Reads a jar or folder. A jar that has a digest is read only once. */
    public static LibraryContents of(Path source, @Nullable String digest) throws IOException {
        return KNOWN.get(digest, () -> Files.isRegularFile(source) ? ofJar(source) : ofFolder(source));
    }

    public ClassScan scan() {
        return scan;
    }

    /** The classes that META-INF/services lists for this interface. */
    public List<String> providersOf(String service) {
        return services.getOrDefault(service, List.of());
    }

    /** The paths of the tag library descriptors. */
    public List<String> tlds() {
        return tlds;
    }

    public boolean tldsHaveListeners() {
        return tldsHaveListeners;
    }

    /** Whether there is anything under META-INF/resources. */
    public boolean hasResources() {
        return hasResources;
    }

    /** The bytes of META-INF/web-fragment.xml. */
    public byte @Nullable [] fragment() {
        return fragment;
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
            // A malformed class fails later, if the app ever uses it.
            scan.add(name, read(entry));
        } else if (name.equals("META-INF/web-fragment.xml")) {
            fragment = read(entry);
        } else if (name.startsWith(SERVICES)) {
            services.put(name.substring(SERVICES.length()), providersIn(read(entry)));
        } else if (name.startsWith("META-INF/") && name.endsWith(".tld")) {
            tlds.add(name);
            // Without its zero bytes, the word is the same in UTF-16.
            tldsHaveListeners |=
                    new String(read(entry), ISO_8859_1).replace("\0", "").contains("listener-class");
        }
    }

    private static List<String> providersIn(byte[] serviceFile) {
        return new String(serviceFile, UTF_8)
                .lines()
                .map(line -> line.replaceFirst("#.*", "").replace("\ufeff", "").strip())
                .filter(line -> !line.isEmpty())
                .toList();
    }

    private static byte[] read(Entry entry) throws IOException {
        try (InputStream in = entry.open()) {
            return in.readAllBytes();
        }
    }

    private long bytes() {
        return 500 + scan.bytes() + 200L * (tlds.size() + services.size()) + (fragment == null ? 0 : fragment.length);
    }
}
