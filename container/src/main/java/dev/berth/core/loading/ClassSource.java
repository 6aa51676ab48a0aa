package dev.berth.core.loading;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** One folder or jar of a class path. A jar that an earlier generation had is served from memory. */
final class ClassSource implements Closeable {
    private static final DigestCache<JarIndex> INDEXES = new DigestCache<>(8, JarIndex::bytes);
    private static final DigestCache<byte[]> INFLATED = new DigestCache<>(64, bytes -> bytes.length);

    final Path path;
    final URL url;
    final boolean isJar;
    final JarIndex index;
    private final Path content;
    private final @Nullable String digest;
    private @Nullable JarFile jar;
    private volatile boolean closed;

    /** A class file. Its bytes may be shared with other generations, so nobody may change them. */
    @SuppressWarnings("ArrayRecordComponent")
    record ClassFile(ClassSource source, byte[] bytes, CodeSigner @Nullable [] signers) {}

    /** @param content where the files are read, which differs from the path while they are staged */
    ClassSource(Path path, Path content, @Nullable String digest) {
        this.path = path;
        this.content = content;
        this.digest = digest;
        this.url = url(path, content);
        this.isJar = Files.isRegularFile(content);
        this.index = index();
    }

    /** A folder that does not exist yet gets its slash too, without which URLClassLoader takes it for a jar. */
    static URL url(Path path, Path content) {
        try {
            String text = path.toUri().toURL().toString().replaceFirst("/$", "");
            return URI.create(Files.isRegularFile(content) ? text : text + "/").toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Nullable
    ClassFile read(String name) throws IOException {
        if (closed) {
            return null;
        }
        if (!isJar) {
            File file = new File(content.toFile(), name);
            return file.isFile() ? new ClassFile(this, Files.readAllBytes(file.toPath()), null) : null;
        }
        String key = digest == null || index.signed() ? null : digest.concat(name);
        byte[] known = key == null ? null : INFLATED.find(key);
        return known == null ? inflate(name, key) : new ClassFile(this, known, null);
    }

    boolean isSameAs(ClassSource other) {
        return path.equals(other.path) && digest != null && digest.equals(other.digest);
    }

    /** Every class file, as this Java version sees a multi-release jar. */
    List<String> classFiles() throws IOException {
        if (!isJar && !Files.isDirectory(content)) {
            return List.of();
        }
        try (Stream<String> names = isJar
                ? jar().versionedStream().map(JarEntry::getName)
                : Files.walk(content)
                        .map(file -> content.relativize(file).toString().replace(File.separatorChar, '/'))) {
            return names.filter(name -> name.endsWith(".class")
                            && !name.startsWith("META-INF/")
                            && !name.endsWith("module-info.class"))
                    .toList();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        if (jar != null) {
            jar.close();
        }
    }

    private @Nullable ClassFile inflate(String name, @Nullable String key) throws IOException {
        JarFile file = jar();
        JarEntry entry = file.getJarEntry(name);
        if (entry == null || entry.isDirectory()) {
            return null;
        }
        try (InputStream in = file.getInputStream(entry)) {
            byte[] bytes = in.readAllBytes();
            if (key != null) {
                INFLATED.put(key, bytes);
            }
            // Signers are known only once the entry has been read to its end.
            return new ClassFile(this, bytes, entry.getCodeSigners());
        }
    }

    private JarIndex index() {
        JarIndex empty = new JarIndex(Set.of(), null, false);
        try {
            return isJar ? INDEXES.get(digest, () -> JarIndex.of(jar())) : empty;
        } catch (IOException unreadable) {
            return empty; // URLClassLoader passes over such a jar too.
        }
    }

    private synchronized JarFile jar() throws IOException {
        if (closed) {
            throw new IOException(path + " is closed");
        }
        if (jar == null) {
            jar = new JarFile(content.toFile(), true, ZipFile.OPEN_READ, JarFile.runtimeVersion());
        }
        return jar;
    }
}
