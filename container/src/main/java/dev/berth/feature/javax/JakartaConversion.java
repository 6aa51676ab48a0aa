package dev.berth.feature.javax;

import dev.berth.core.config.Refusal;
import dev.berth.core.snapshot.AppLayout;
import dev.berth.core.snapshot.Blobs;
import dev.berth.core.watch.FileNames;
import dev.berth.core.watch.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.tomcat.jakartaee.EESpecProfiles;
import org.apache.tomcat.jakartaee.Info;
import org.apache.tomcat.jakartaee.Migration;
import org.apache.tomcat.jakartaee.TextConverter;

/**
 * Converts a javax.servlet app to jakarta.servlet with Apache's migration tool. It works file by file and caches the
 * results, so an unchanged file is converted only once.
 */
final class JakartaConversion {
    /**
     * The tool logs two lines for each file, so its log level is raised. This field keeps the logger from being garbage
     * collected, which would lose that level.
     */
    private static final Logger TOOL_LOG = Logger.getLogger("org.apache.tomcat.jakartaee");

    /** Renames the APIs that a servlet container supplies, and leaves alone those that the app bundles. */
    private static final EESpecProfiles PROFILE = EESpecProfiles.TOMCAT;

    private static final TextConverter TEXT = new TextConverter();

    private final Blobs blobs;
    private final Path scratch;

    JakartaConversion(Blobs blobs, Path scratch) {
        this.blobs = blobs;
        this.scratch = scratch;
        TOOL_LOG.setLevel(Level.SEVERE);
    }

    NavigableMap<String, String> of(NavigableMap<String, String> files) throws IOException, Refusal {
        NavigableMap<String, String> converted = new TreeMap<>();
        try {
            Files.createDirectories(scratch.resolve("in"));
            for (Map.Entry<String, String> file : files.entrySet()) {
                String path = file.getKey();
                String digest = isConvertible(path) ? convert(path, file.getValue()) : file.getValue();
                converted.put(FileNames.isPrivate(path) ? PROFILE.convert(path) : path, digest);
            }
            return converted;
        } finally {
            Folders.discard(scratch);
        }
    }

    /** Public text files are not converted, so one that mentions javax.servlet is served as it was written. */
    private static boolean isConvertible(String path) {
        boolean code = AppLayout.isLibrary(path) || AppLayout.isOwnClass(path) || AppLayout.isJsp(path);
        return code
                || (TEXT.accepts(path)
                        && (FileNames.isPrivate(path) || FileNames.endsIn(path, List.of(".tld", ".groovy"))));
    }

    private String convert(String path, String digest) throws IOException, Refusal {
        // The file name is part of the cache key, because the tool picks its converter by the extension and skips some
        // libraries by name.
        String name = path.substring(path.lastIndexOf('/') + 1);
        String key = digest + " " + Info.getVersion() + " with removed methods " + name;
        String result = blobs.derivedFrom(key);
        if (result == null) {
            Path in = Files.copy(blobs.path(digest), scratch.resolve("in").resolve(name));
            Path out = scratch.resolve("out");
            // An unchanged jar keeps its signature, which the tool would strip.
            result = migrate(path, in, out) ? blobs.put(out) : digest;
            Files.delete(in);
            blobs.derived().put(key, result);
        }
        return result;
    }

    private static boolean migrate(String path, Path in, Path out) throws Refusal {
        Migration migration = new Migration();
        migration.setEESpecProfile(PROFILE);
        migration.setSource(in.toFile());
        migration.setDestination(out.toFile());
        try {
            migration.execute();
            if (migration.hasConverted() && AppLayout.isLibrary(path)) {
                RemovedMethods.replaceInJar(out);
            } else if (migration.hasConverted() && AppLayout.isOwnClass(path)) {
                RemovedMethods.replaceInClass(out);
            }
            return migration.hasConverted();
        } catch (IOException | RuntimeException e) {
            throw new Refusal(
                    "The app is written for javax.servlet, and " + path + " could not be converted: " + e + ".",
                    "Check that file and the free disk space, or port the app to jakarta.servlet.");
        }
    }
}
