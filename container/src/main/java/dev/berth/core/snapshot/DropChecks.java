package dev.berth.core.snapshot;

import dev.berth.core.config.Refusal;
import dev.berth.core.watch.FileNames;
import dev.berth.core.watch.ZipEnd;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;

/** Names the mistakes in a drop that would otherwise show late, as a 404 or a failed request, or without their file. */
final class DropChecks {
    /** A class file's major version is its Java release plus this. */
    private static final int MAJOR_OFFSET = 44;

    static final int LARGEST_CLASS = 32 << 20;

    private final Map<String, Boolean> wholeJars = Memo.create();
    private final Map<String, Dialect> dialects = Memo.create();

    /**
     * Returns whether the app must be converted.
     *
     * @param convert the app's setting: auto, always or never
     */
    boolean check(String drop, NavigableMap<String, String> files, Blobs blobs, String convert, List<String> notes)
            throws IOException, Refusal {
        if (!files.containsKey("WEB-INF/")) {
            checkIsWebApp(drop, files);
        }
        DialectDetector evidence = new DialectDetector(files, blobs);
        for (Map.Entry<String, String> file : files.entrySet()) {
            if (AppLayout.isLibrary(file.getKey()) && wholeJars.get(file.getValue()) == null) {
                checkJar(file.getKey(), blobs.path(file.getValue()));
                wholeJars.put(file.getValue(), true);
            } else if (AppLayout.isOwnClass(file.getKey())) {
                checkClass(file.getKey(), blobs.path(file.getValue()), evidence);
            }
        }
        if (convert.equals("always") || (convert.equals("auto") && evidence.dialect(dialects) == Dialect.JAVAX)) {
            notes.add(drop + " is written for javax.servlet, so Berth's copy is converted to jakarta.servlet.");
            return true;
        }
        if (evidence.javaxComponent() != null) {
            notes.add(evidence.javaxComponent() + " is written for javax.servlet and will not run, since the app"
                    + " counts as a jakarta app. Port the class, or set convert-javax=always for this app.");
        }
        return false;
    }

    /** Opens the jar as its class loader will. */
    static void checkJar(String name, Path jar) throws IOException, Refusal {
        String reason = "it is cut short, or no ZIP archive at all";
        try (FileChannel channel = FileChannel.open(jar)) {
            if (ZipEnd.of(channel).isPresent()) {
                new ZipFile(jar.toFile()).close();
                return;
            }
        } catch (ZipException e) {
            reason = String.valueOf(e.getMessage());
        }
        throw new Refusal(name + " is not a whole jar: " + reason + ".", "Replace it with a whole copy.");
    }

    private static void checkIsWebApp(String drop, NavigableMap<String, String> files) throws Refusal {
        boolean hasIndex = FileNames.INDEX_PAGES.stream().anyMatch(files::containsKey);
        for (String path : files.keySet()) {
            if (path.equalsIgnoreCase("WEB-INF/")) {
                throw new Refusal(drop + " has " + path + " in place of WEB-INF/.", "Spell it in capitals.");
            }
        }
        for (String path : hasIndex ? List.<String>of() : files.keySet()) {
            if (path.startsWith("BOOT-INF/") || path.endsWith(".class")) {
                throw new Refusal(
                        drop + " is an executable jar or a library, not a WAR: it has " + path + " and no WEB-INF/.",
                        "Package the app as a WAR. With Spring Boot, also extend SpringBootServletInitializer.");
            }
            if (path.endsWith(".war")) {
                throw new Refusal(
                        drop + " is not a WAR, but holds one: " + path + ".", "Unpack it and drop that file.");
            }
        }
        if (files.keySet().stream().allMatch(path -> AppLayout.isFolder(path) || path.endsWith("/MANIFEST.MF"))) {
            throw new Refusal(drop + " holds no files.", "Check what the build packs.");
        }
    }

    private static void checkClass(String path, Path file, DialectDetector evidence) throws IOException, Refusal {
        ByteBuffer bytes = ByteBuffer.wrap(Files.size(file) > LARGEST_CLASS ? new byte[0] : Files.readAllBytes(file));
        if (bytes.limit() < 8 || bytes.getInt(0) != 0xCAFEBABE) {
            throw new Refusal(path + " is not a class file.", "Compile it again, or remove it.");
        }
        int needed = bytes.getChar(6) - MAJOR_OFFSET;
        int running = Runtime.version().feature();
        if (needed > running) {
            String name = path.substring(AppLayout.CLASSES.length(), path.lastIndexOf('.'))
                    .replace('/', '.');
            throw new Refusal(
                    name + " needs Java " + needed + " and this is Java " + running + " (" + path + ").",
                    "Compile with --release " + running + ", or run Berth on Java " + needed + " or later.");
        }
        try {
            ClassReader reader = new ClassReader(bytes.array());
            reader.accept(new ClassVisitor(Opcodes.ASM9) {}, ClassReader.SKIP_CODE);
            evidence.addOwnClass(reader, bytes.array());
            checkSupertypes(path, reader);
        } catch (RuntimeException e) {
            throw new Refusal(path + " is not a whole class file.", "Compile or copy it again.");
        }
    }

    private static void checkSupertypes(String path, ClassReader reader) throws Refusal {
        if (Jars.supertypes(reader).contains("javax/servlet/SingleThreadModel")) {
            throw new Refusal(
                    path + " implements javax.servlet.SingleThreadModel, which jakarta.servlet no longer has.",
                    "Make the servlet thread-safe and remove that interface; conversion cannot do so.");
        }
    }
}
