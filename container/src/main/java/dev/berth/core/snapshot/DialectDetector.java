package dev.berth.core.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.config.Sha256;
import dev.berth.core.watch.FileNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/**
 * Finds the {@link Dialect} of an app. Its own classes speak first, with what they extend and what web.xml names; then
 * its descriptor and pages; and its jars last, since many a jar mentions an API that the app never has it use.
 */
final class DialectDetector {
    private static final int LONGEST_TEXT = 4 << 20;

    private final NavigableMap<String, String> files;
    private final Blobs blobs;
    private final Set<String> builtOn = new TreeSet<>();
    private Dialect own = Dialect.NEITHER;
    private @Nullable String javaxComponent;

    DialectDetector(NavigableMap<String, String> files, Blobs blobs) {
        this.files = files;
        this.blobs = blobs;
    }

    void addOwnClass(ClassReader reader, byte[] bytes) {
        own = own.and(Dialect.ofClass(bytes));
        if (Dialect.ofAnnotations(bytes) == Dialect.JAVAX) {
            javaxComponent = reader.getClassName().replace('/', '.');
        }
        Jars.supertypes(reader).stream()
                .filter(type -> !files.containsKey(AppLayout.CLASSES + type + ".class"))
                .forEach(builtOn::add);
    }

    /** One of the app's own servlets, filters, listeners or endpoints that only conversion would bring to life. */
    @Nullable
    String javaxComponent() {
        return javaxComponent;
    }

    Dialect dialect(Map<String, Dialect> memo) throws IOException {
        if (own == Dialect.JAKARTA) {
            return own;
        }
        String webXml = text(AppLayout.WEB_XML);
        Pattern.compile("-class>\\s*([\\w.$]+)")
                .matcher(webXml)
                .results()
                .forEach(named -> builtOn.add(named.group(1).replace('.', '/')));
        List<Path> paths = files.keySet().stream()
                .filter(AppLayout::isLibrary)
                .map(path -> blobs.path(files.getOrDefault(path, "")))
                .toList();
        try (Jars jars = new Jars(paths)) {
            Dialect found = own.and(recall(memo, List.of(paths, builtOn), () -> jars.ofTypes(builtOn)));
            if (found == Dialect.NEITHER) {
                found = webXml.contains("jakarta.ee/xml/ns") ? Dialect.JAKARTA : ofPages();
            }
            return found == Dialect.NEITHER ? recall(memo, paths, jars::ofPlugIns) : found;
        }
    }

    private Dialect ofPages() throws IOException {
        Pattern javaxType = Pattern.compile("javax\\.(servlet|el|websocket)\\.([a-z]+\\.)*[A-Z*]");
        Pattern jakartaName = Pattern.compile("jakarta\\.(servlet|el|websocket|tags|faces)\\.");
        Dialect found = Dialect.NEITHER;
        for (String path : files.keySet()) {
            if (AppLayout.isJsp(path)
                    || (path.startsWith("WEB-INF/") && FileNames.endsIn(path, List.of(".tld", ".xml")))) {
                String text = text(path);
                if (jakartaName.matcher(text).find()) {
                    return Dialect.JAKARTA;
                }
                found = javaxType.matcher(text).find() ? Dialect.JAVAX : found;
            }
        }
        return found;
    }

    /** Enough to search for ASCII, in UTF-16 too. */
    private String text(String path) throws IOException {
        String digest = files.get(path);
        if (digest == null) {
            return "";
        }
        try (InputStream in = Files.newInputStream(blobs.path(digest))) {
            return new String(in.readNBytes(LONGEST_TEXT), ISO_8859_1).replace("\0", "");
        }
    }

    private interface Search {
        Dialect run() throws IOException;
    }

    private static Dialect recall(Map<String, Dialect> memo, List<?> inputs, Search search) throws IOException {
        String key = Sha256.of(inputs.toString().getBytes(UTF_8));
        Dialect found = memo.get(key);
        if (found == null) {
            found = search.run();
            memo.put(key, found);
        }
        return found;
    }
}
