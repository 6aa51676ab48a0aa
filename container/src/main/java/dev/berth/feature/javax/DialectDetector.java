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
 * Finds the {@link Dialect} of an app, by the steps that docs/deploying.md lists. The app's jars are considered last,
 * because many jars refer to an API in code that the app never runs.
 */
final class DialectDetector {
    private static final int MAX_TEXT_BYTES = 4 << 20;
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
        Dialect own = Dialect.fromEvidence(
                dialect -> !dialect.referencingClassesIn(draft.ownClasses()).isEmpty());
        return own == Dialect.JAKARTA ? own : new DialectDetector(draft).detect(own);
    }

    /** The scan is cached by digest, so the app's start does not repeat it. */
    private void addJar(String digest) {
        try {
            jars.add(LibraryContents.of(draft.blobs().path(digest), digest));
        } catch (IOException damaged) {
            // Skip it here. Starting the app reads the jar again, and then fails with the jar's name.
        }
    }

    private Dialect detect(Dialect own) throws IOException {
        String webXml = readText(AppLayout.WEB_XML);
        Set<String> usedTypes = new HashSet<>(draft.ownClasses().bySupertype().keySet());
        usedTypes.removeIf(draft.ownClasses()::contains);
        NAMED_CLASS.matcher(webXml).results().forEach(named -> usedTypes.add(named.group(1)));
        Dialect found = own.combine(ofLibraryTypes(usedTypes));
        if (found == Dialect.NEITHER) {
            found = webXml.contains("jakarta.ee/xml/ns") ? Dialect.JAKARTA : ofPages();
        }
        if (found == Dialect.NEITHER) {
            found = Dialect.fromEvidence(dialect -> jars.stream().anyMatch(jar -> runsAutomatically(jar, dialect)));
        }
        return found;
    }

    /** The dialect of these types, or of the nearest of their supertypes that have one. */
    private Dialect ofLibraryTypes(Set<String> types) {
        Dialect found = Dialect.NEITHER;
        Set<String> seen = new HashSet<>(types);
        Deque<String> pending = new ArrayDeque<>(types);
        while (!pending.isEmpty() && found != Dialect.JAKARTA) {
            String type = pending.pop();
            Optional<ClassScan> scan = jars.stream()
                    .map(LibraryContents::scan)
                    .filter(each -> each.contains(type))
                    .findFirst();
            if (scan.isPresent()) {
                Dialect ofType = Dialect.fromEvidence(
                        dialect -> dialect.referencingClassesIn(scan.get()).contains(type));
                found = found.combine(ofType);
                if (ofType == Dialect.NEITHER) {
                    supertypesOf(type, scan.get()).filter(seen::add).forEach(pending::add);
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

    /**
     * Whether a container of that dialect would run the jar's code without the app calling it: through an initializer,
     * a web fragment, a tag library or an annotated component.
     */
    private static boolean runsAutomatically(LibraryContents jar, Dialect dialect) {
        boolean hasDescriptor = jar.fragment() != null || !jar.tlds().isEmpty();
        return dialect.hasInitializerIn(jar)
                || dialect.componentIn(jar.scan()).isPresent()
                || (hasDescriptor && !dialect.referencingClassesIn(jar.scan()).isEmpty());
    }

    private Dialect ofPages() throws IOException {
        Dialect found = Dialect.NEITHER;
        for (String path : draft.files().keySet()) {
            boolean isDescriptor = path.startsWith("WEB-INF/") && FileNames.endsIn(path, List.of(".tld", ".xml"));
            if (found != Dialect.JAKARTA && (AppLayout.isJsp(path) || isDescriptor)) {
                String text = readText(path);
                found = found.combine(
                        Dialect.fromEvidence(dialect -> (dialect == Dialect.JAVAX ? JAVAX_TYPE : JAKARTA_NAME)
                                .matcher(text)
                                .find()));
            }
        }
        return found;
    }

    /** Reads a file well enough to search it for ASCII words. Dropping zero bytes makes that work for UTF-16 too. */
    private String readText(String path) throws IOException {
        String digest = draft.files().get(path);
        if (digest == null) {
            return "";
        }
        try (InputStream in = Files.newInputStream(draft.blobs().path(digest))) {
            return new String(in.readNBytes(MAX_TEXT_BYTES), ISO_8859_1).replace("\0", "");
        }
    }
}
