package dev.berth.core.snapshot;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;

/** Asks an app's jars for their {@link Dialect}. They are opened only when there is a question. */
final class Jars implements AutoCloseable {
    private final List<Path> paths;
    private final List<ZipFile> open = new ArrayList<>();

    Jars(List<Path> paths) {
        this.paths = paths;
    }

    /** Those that are not the JDK's. */
    static List<String> supertypes(ClassReader reader) {
        List<String> types = new ArrayList<>(List.of(reader.getInterfaces()));
        types.add(reader.getSuperName());
        types.removeIf(type -> type == null || type.startsWith("java/"));
        return types;
    }

    /** The dialect of these types, or of the nearest of their supertypes that have one. */
    Dialect ofTypes(Set<String> types) throws IOException {
        Dialect found = Dialect.NEITHER;
        Set<String> seen = new HashSet<>(types);
        for (Deque<String> left = new ArrayDeque<>(types); !left.isEmpty() && found != Dialect.JAKARTA; ) {
            byte[] bytes = find(left.pop() + ".class");
            Dialect dialect = Dialect.ofClass(bytes);
            found = found.and(dialect);
            if (bytes.length > 0 && dialect == Dialect.NEITHER) {
                supertypes(bytes).stream().filter(seen::add).forEach(left::add);
            }
        }
        return found;
    }

    /** The dialect of the jars that a container would run unasked: initializers, fragments, tags and annotations. */
    Dialect ofPlugIns() throws IOException {
        Dialect found = Dialect.NEITHER;
        for (Dialect dialect : List.of(Dialect.JAVAX, Dialect.JAKARTA)) {
            if (find("META-INF/services/" + dialect.prefix() + ".servlet.ServletContainerInitializer").length > 0) {
                found = dialect;
            }
        }
        for (ZipFile jar : opened()) {
            found = found == Dialect.JAKARTA ? found : found.and(ofPlugIn(jar));
        }
        return found;
    }

    @Override
    public void close() throws IOException {
        for (ZipFile jar : open) {
            jar.close();
        }
    }

    private static Dialect ofPlugIn(ZipFile jar) throws IOException {
        boolean described = jar.getEntry("META-INF/web-fragment.xml") != null
                || jar.stream().anyMatch(entry -> entry.getName().endsWith(".tld"));
        Dialect found = Dialect.NEITHER;
        for (ZipEntry entry : Collections.list(jar.entries())) {
            if (found != Dialect.JAKARTA && entry.getName().endsWith(".class")) {
                byte[] bytes = read(jar, entry);
                found = found.and(described ? Dialect.ofClass(bytes) : Dialect.ofAnnotations(bytes));
            }
        }
        return found;
    }

    private static List<String> supertypes(byte[] bytes) {
        try {
            return supertypes(new ClassReader(bytes));
        } catch (RuntimeException notReadable) {
            // If the app needs this class, its start will say what is wrong with it.
            return List.of();
        }
    }

    private byte[] find(String name) throws IOException {
        for (ZipFile jar : opened()) {
            ZipEntry entry = jar.getEntry(name);
            if (entry != null) {
                return read(jar, entry);
            }
        }
        return new byte[0];
    }

    private static byte[] read(ZipFile jar, ZipEntry entry) {
        try (InputStream in = jar.getInputStream(entry)) {
            return in.readNBytes(DropChecks.LARGEST_CLASS);
        } catch (IOException damagedButPerhapsUnused) {
            return new byte[0];
        }
    }

    private List<ZipFile> opened() throws IOException {
        while (open.size() < paths.size()) {
            open.add(new ZipFile(paths.get(open.size()).toFile()));
        }
        return open;
    }
}
