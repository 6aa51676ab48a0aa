package dev.berth.core.snapshot;

import dev.berth.core.config.Refusal;
import dev.berth.core.loading.ClassScan;
import dev.berth.core.loading.ClassVersion;
import dev.berth.core.loading.DigestCache;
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
import java.util.TreeMap;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Names the mistakes in a drop that would otherwise show late, as a 404 or a failed request, or without their file. */
final class DropChecks {
    private static final int LARGEST_CLASS = 32 << 20;

    /** What is wrong with each jar, by its digest; empty for a whole one. */
    private final DigestCache<String> jarErrors = new DigestCache<>(1, String::length);

    /** By the digest of all of an app's own classes, so that an edit of a page does not read them again. */
    private final DigestCache<ClassScan> classScans = new DigestCache<>(2, ClassScan::bytes);

    /** Returns the scan of WEB-INF/classes, which the check has to read anyway. */
    ClassScan check(String drop, NavigableMap<String, String> files, Blobs blobs) throws IOException, Refusal {
        if (!files.containsKey("WEB-INF/")) {
            checkIsWebApp(drop, files);
        }
        NavigableMap<String, String> classes = new TreeMap<>();
        for (Map.Entry<String, String> file : files.entrySet()) {
            if (AppLayout.isLibrary(file.getKey())) {
                requireNoError(
                        file.getKey(), jarErrors.get(file.getValue(), () -> errorIn(blobs.path(file.getValue()))));
            } else if (AppLayout.isOwnClass(file.getKey())) {
                classes.put(file.getKey(), file.getValue());
            }
        }
        String digest = AppSnapshots.idOf(classes);
        ClassScan scan = classScans.find(digest);
        if (scan == null) {
            scan = new ClassScan();
            for (Map.Entry<String, String> file : classes.entrySet()) {
                checkClass(file.getKey(), blobs.path(file.getValue()), scan);
            }
            classScans.put(digest, scan);
        }
        return scan;
    }

    static void checkJar(String name, Path jar) throws IOException, Refusal {
        requireNoError(name, errorIn(jar));
    }

    private static void requireNoError(String jar, String error) throws Refusal {
        if (!error.isEmpty()) {
            throw new Refusal(jar + " is not a whole jar: " + error + ".", "Replace it with a whole copy.");
        }
    }

    /** Opens the jar as its class loader will. */
    private static String errorIn(Path jar) throws IOException {
        try (FileChannel channel = FileChannel.open(jar)) {
            if (ZipEnd.of(channel).isEmpty()) {
                return "it is cut short, or no ZIP archive at all";
            }
            new ZipFile(jar.toFile()).close();
            return "";
        } catch (ZipException e) {
            return String.valueOf(e.getMessage());
        }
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

    private static void checkClass(String path, Path file, ClassScan scan) throws IOException, Refusal {
        byte[] bytes = Files.size(file) > LARGEST_CLASS ? new byte[0] : Files.readAllBytes(file);
        if (bytes.length < 8 || ByteBuffer.wrap(bytes).getInt() != 0xCAFEBABE) {
            throw new Refusal(path + " is not a class file.", "Compile it again, or remove it.");
        }
        String onClassPath = path.substring(AppLayout.CLASSES.length());
        ClassVersion version = ClassVersion.of(bytes);
        if (version.isTooNew()) {
            String name = onClassPath.substring(0, onClassPath.lastIndexOf('.')).replace('/', '.');
            throw new Refusal(version.tooNew(name, path));
        }
        if (!scan.add(onClassPath, bytes)) {
            throw new Refusal(path + " is not a whole class file.", "Compile or copy it again.");
        }
    }
}
