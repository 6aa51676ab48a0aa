package dev.berth.tool.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.tool.dev.build.FileContent;
import dev.berth.tool.dev.project.Project;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;

/** Writes the app's files into its drop, where they differ from those that are there. It packs each sibling module's jar. */
final class DropWriter {
    private final Path drop;
    private Map<String, FileContent> written = Map.of();

    /** The paths that may be half written. */
    private final Set<String> due = new TreeSet<>();

    DropWriter(Path drop) {
        this.drop = drop;
    }

    /** Writes these paths, and leaves the others as they are. */
    void write(Map<String, FileContent> files, Set<String> paths) throws IOException {
        Map<String, FileContent> next = new HashMap<>(written);
        next.keySet().removeAll(paths);
        paths.stream().filter(files::containsKey).forEach(path -> next.put(path, files.get(path)));
        write(next);
    }

    void write(Map<String, FileContent> files) throws IOException {
        // berth undeploy takes the whole drop away.
        Edit.differences(Files.exists(drop) ? written : Map.of(), files)
                .forEach(path -> due.add(StringUtils.substringBefore(path, Project.IN_JAR)));
        written = files;
        // Deletions come first, since a file may take the place of a folder.
        for (String path : due) {
            delete(drop.resolve(path));
        }
        Files.createDirectories(drop.resolve("WEB-INF/classes"));
        for (String path : due) {
            FileContent content = files.get(path);
            if (content != null) {
                FileUtils.writeByteArrayToFile(drop.resolve(path).toFile(), content.bytes());
            } else {
                writeJar(path, files);
            }
        }
        due.clear();
        // Every WAR has one, and apps read it for their version.
        Path manifest = drop.resolve(JarFile.MANIFEST_NAME);
        if (!Files.exists(manifest)) {
            FileUtils.write(manifest.toFile(), "Manifest-Version: 1.0\n", UTF_8);
        }
    }

    private void delete(Path file) throws IOException {
        if (Files.isRegularFile(file)) {
            Files.delete(file);
            Path folder = file.getParent();
            while (folder != null && !folder.equals(drop) && folder.toFile().delete()) {
                folder = folder.getParent();
            }
        }
    }

    /** It has entries for its folders, by which frameworks find a package to scan. */
    private void writeJar(String jar, Map<String, FileContent> files) throws IOException {
        String prefix = jar + Project.IN_JAR;
        Set<String> entries = new TreeSet<>();
        for (String path : files.keySet()) {
            if (path.startsWith(prefix)) {
                String entry = path.substring(prefix.length());
                entries.add(entry);
                for (int slash = entry.indexOf('/'); slash > 0; slash = entry.indexOf('/', slash + 1)) {
                    entries.add(entry.substring(0, slash + 1));
                }
            }
        }
        if (entries.isEmpty()) {
            return;
        }
        try (var zip = new ZipOutputStream(new BufferedOutputStream(
                FileUtils.openOutputStream(drop.resolve(jar).toFile())))) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            for (String entry : entries) {
                zip.putNextEntry(new ZipEntry(entry));
                FileContent content = files.get(prefix + entry);
                if (content != null) {
                    zip.write(content.bytes());
                }
            }
        }
    }
}
