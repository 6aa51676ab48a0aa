package dev.berth.feature.javax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.berth.core.loading.ClassScan;
import dev.berth.core.loading.LibraryContents;
import dev.berth.core.snapshot.AppLayout;
import dev.berth.core.snapshot.Draft;
import dev.berth.core.watch.FileNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the {@link Dialect} of an app, by the steps that docs/deploying.md lists. Its jars come last, since many a jar
 * mentions an API that the app never makes it use.
 */
final class DialectDetector {
    private static final int LONGEST_TEXT = 4 << 20;
    private static final Pattern NAMED_CLASS = Pattern.compile("-class>\\s*([\\w.$]+)");
    private static final Pattern JAVAX_TYPE = Pattern.compile("javax\\.(servlet|el|websocket)\\.([a-z]+\\.)*[A-Z*]");
    private static final Pattern JAKARTA_NAME = Pattern.compile("jakarta\\.(servlet|el|websocket|tags|faces)\\.");

    private final Draft draft;
    private final List<LibraryContents> jars = new ArrayList<>();

    private DialectDetector(Draft draft) throws IOException {
        this.draft = draft;
        for (Map.Entry<String, String> file : draft.files().entrySet()) {
            if (AppLayout.isLibrary(file.getKey())) {
                addJar(file.getValue());
            }
        }
    }

    static Dialect of(Draft draft) throws IOException {
        Dialect own =
                Dialect.shownBy(dialect -> !dialect.usersIn(draft.ownClasses()).isEmpty());
        return own == Dialect.JAKARTA ? own : new DialectDetector(draft).detect(own);
    }

    /** The scan is cached by digest, so the app's start does not repeat it. */
    private void addJar(String digest) {
        try {
            jars.add(LibraryContents.of(draft.blobs().path(digest), digest));
        } catch (IOException damaged) {
            // The start reads the jar again, and refuses the app with the jar's name.
        }
    }

    private Dialect detect(Dialect own) throws IOException {
        String webXml = text(AppLayout.WEB_XML);
        Set<String> builtOn = new HashSet<>(draft.ownClasses().bySupertype().keySet());
        builtOn.removeIf(draft.ownClasses()::contains);
        NAMED_CLASS.matcher(webXml).results().forEach(named -> builtOn.add(named.group(1)));
        Dialect found = own.and(ofLibraryTypes(builtOn));
        if (found == Dialect.NEITHER) {
            found = webXml.contains("jakarta.ee/xml/ns") ? Dialect.JAKARTA : ofPages();
        }
        if (found == Dialect.NEITHER) {
            found = Dialect.shownBy(dialect -> jars.stream().anyMatch(jar -> runsUnasked(jar, dialect)));
        }
        return found;
    }

    /** The dialect of these types, or of the nearest of their supertypes that have one. */
    private Dialect ofLibraryTypes(Set<String> types) {
        Dialect found = Dialect.NEITHER;
        Set<String> seen = new HashSet<>(types);
        Deque<String> left = new ArrayDeque<>(types);
        while (!left.isEmpty() && found != Dialect.JAKARTA) {
            String type = left.pop();
            Optional<ClassScan> scan = jars.stream()
                    .map(LibraryContents::scan)
                    .filter(each -> each.contains(type))
                    .findFirst();
            if (scan.isPresent()) {
                Dialect ofType =
                        Dialect.shownBy(dialect -> dialect.usersIn(scan.get()).contains(type));
                found = found.and(ofType);
                if (ofType == Dialect.NEITHER) {
                    supertypesOf(type, scan.get()).filter(seen::add).forEach(left::add);
                }
            }
        }
        return found;
    }

    private static Stream<String> supertypesOf(String type, ClassScan scan) {
        return scan.bySupertype().entrySet().stream()
                .filter(subtypes -> subtypes.getValue().contains(type))
                .map(Map.Entry::getKey);
    }

    /** Whether a container of that dialect would run the jar's code: an initializer, fragment, tag or annotation. */
    private static boolean runsUnasked(LibraryContents jar, Dialect dialect) {
        boolean hasDescriptor = jar.fragment() != null || !jar.tlds().isEmpty();
        return dialect.hasInitializerIn(jar)
                || dialect.componentIn(jar.scan()).isPresent()
                || (hasDescriptor && !dialect.usersIn(jar.scan()).isEmpty());
    }

    private Dialect ofPages() throws IOException {
        Dialect found = Dialect.NEITHER;
        for (String path : draft.files().keySet()) {
            boolean isDescriptor = path.startsWith("WEB-INF/") && FileNames.endsIn(path, List.of(".tld", ".xml"));
            if (found != Dialect.JAKARTA && (AppLayout.isJsp(path) || isDescriptor)) {
                String text = text(path);
                found = found.and(Dialect.shownBy(dialect -> (dialect == Dialect.JAVAX ? JAVAX_TYPE : JAKARTA_NAME)
                        .matcher(text)
                        .find()));
            }
        }
        return found;
    }

    /** Good enough to search for ASCII words, in UTF-16 too. */
    private String text(String path) throws IOException {
        String digest = draft.files().get(path);
        if (digest == null) {
            return "";
        }
        try (InputStream in = Files.newInputStream(draft.blobs().path(digest))) {
            return new String(in.readNBytes(LONGEST_TEXT), ISO_8859_1).replace("\0", "");
        }
    }
}
