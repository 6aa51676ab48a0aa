package dev.berth.tool.dev.build;

import dev.berth.core.watch.FileNames;
import dev.berth.core.watch.FileStamp;
import dev.berth.core.watch.Listing;
import dev.berth.tool.dev.project.Project.Folder;
import dev.berth.tool.dev.project.Project.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** Lists one folder of the project again and again, and reads those files that may have changed. */
final class FolderReader {
    private final Folder folder;
    private final List<Pattern> includes;
    private final List<Pattern> excludes;

    /** By path in the app. Only files whose stamps would show a further change are here. */
    private Map<String, KnownFile> known = Map.of();

    /** Its content is null where the patterns leave it out. */
    private record KnownFile(FileStamp stamp, @Nullable FileContent content) {}

    FolderReader(Folder folder) {
        this.folder = folder;
        includes = folder.includes().stream().map(FolderReader::ofAntPattern).toList();
        excludes = folder.excludes().stream().map(FolderReader::ofAntPattern).toList();
    }

    /** The files by their paths, each with the folder's target before it. */
    Map<String, FileContent> read() throws IOException {
        if (folder.kind() == Kind.OVERLAY) {
            return readWar();
        }
        Walk walk = new Walk();
        walk.visit(Path.of(folder.path()), "");
        known = walk.settled;
        return walk.files;
    }

    private Map<String, FileContent> readWar() throws IOException {
        Map<String, FileContent> files = new HashMap<>();
        try (ZipFile war = new ZipFile(folder.path())) {
            for (ZipEntry entry : Collections.list(war.entries())) {
                // No name may lead out of the drop.
                if (!entry.isDirectory()
                        && entry.getName().equals(FilenameUtils.normalize(entry.getName()))
                        && !entry.getName().startsWith("/")) {
                    files.put(
                            entry.getName(),
                            FileContent.of(war.getInputStream(entry).readAllBytes()));
                }
            }
        }
        return files;
    }

    private boolean isIncluded(String path) {
        return (includes.isEmpty()
                        || includes.stream()
                                .anyMatch(pattern -> pattern.matcher(path).matches()))
                && excludes.stream().noneMatch(pattern -> pattern.matcher(path).matches());
    }

    /** Code is compared with its next version, and a build's output may be deleted, so those stay in memory. */
    private FileContent contentOf(Path file, String path) throws IOException {
        if (folder.filter() != null) {
            return FileContent.of(folder.filter().apply(Files.readAllBytes(file)));
        }
        boolean mayVanish = folder.kind() != Kind.SOURCE && !(folder.kind() == Kind.OUTPUT && path.endsWith(".jar"));
        return mayVanish || path.endsWith(".java") || path.endsWith(".class")
                ? FileContent.of(Files.readAllBytes(file))
                : FileContent.onDisk(file);
    }

    private static Pattern ofAntPattern(String pattern) {
        String whole = pattern.replace('\\', '/').replaceFirst("/$", "/**");
        return Pattern.compile(Pattern.compile("\\*\\*/?|.").matcher(whole).replaceAll(part -> switch (part.group()) {
            case "**/" -> "(?:.*/)?";
            case "**" -> ".*";
            case "*" -> "[^/]*";
            case "?" -> "[^/]";
            default -> Matcher.quoteReplacement(Pattern.quote(part.group()));
        }));
    }

    private final class Walk {
        final Map<String, FileContent> files = new HashMap<>();
        final Map<String, KnownFile> settled = new HashMap<>();
        private final Set<FileStamp> ancestors = new HashSet<>();
        private final long began = System.currentTimeMillis();

        void visit(Path file, String relative) throws IOException {
            try {
                FileStamp stamp = FileStamp.of(file);
                if (stamp.isFile()) {
                    add(file, relative, stamp);
                } else if (stamp.isDirectory() && ancestors.add(stamp)) {
                    enter(file, relative.isEmpty() ? "" : relative + "/");
                    ancestors.remove(stamp);
                }
            } catch (NoSuchFileException absent) {
                // It is being replaced, or the project has no such folder.
            }
        }

        /** The rules for a drop leave out what editors and version control put there. */
        private void enter(Path directory, String prefix) throws IOException {
            String inApp = folder.target() + prefix;
            for (Path child : Listing.children(directory)) {
                String name = String.valueOf(child.getFileName());
                if (known.containsKey(inApp + name) || !FileNames.isIgnoredInside(inApp, name)) {
                    visit(child, prefix + name);
                }
            }
        }

        private void add(Path file, String relative, FileStamp stamp) throws IOException {
            String path = folder.target() + relative;
            KnownFile now = known.get(path);
            if (now == null || !now.stamp().equals(stamp)) {
                now = new KnownFile(stamp, isIncluded(relative) ? contentOf(file, path) : null);
            }
            if (stamp.isSettledBy(began)) {
                settled.put(path, now);
            }
            if (now.content() != null) {
                files.put(path, now.content());
            }
        }
    }
}
