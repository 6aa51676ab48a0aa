package dev.berth.tool.dev.build;

import dev.berth.tool.dev.project.Project.Folder;
import dev.berth.tool.dev.project.Project.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells when one folder of the project has changed, and how long to wait before that change can count as complete. */
final class FollowedFolder {
    /** Editors save by emptying a file, or by renaming it away, and a build writes one file after another. */
    private static final Duration SHORT_WAIT = Duration.ofMillis(150);

    /** A build deletes the classes that it is about to compile. */
    private static final Duration LONG_WAIT = Duration.ofSeconds(3);

    final Folder folder;
    private final FolderReader reader;
    private Map<String, FileContent> latest;
    private Map<String, FileContent> settled;

    FollowedFolder(Folder folder) throws IOException {
        this.folder = folder;
        reader = new FolderReader(folder);
        latest = reader.read();
        settled = latest;
    }

    /** Null where nothing has changed since the last look. */
    @Nullable
    Duration look() throws IOException {
        if (folder.kind() == Kind.GENERATED || folder.kind() == Kind.OVERLAY) {
            return null;
        }
        Map<String, FileContent> before = latest;
        Map<String, FileContent> now = reader.read();
        latest = folder.kind() == Kind.OUTPUT && isCleaned(now) ? settled : now;
        if (latest.equals(before)) {
            return null;
        }
        if (folder.kind() == Kind.OUTPUT) {
            boolean hasOnlyLostFiles =
                    settled.size() > latest.size() && settled.entrySet().containsAll(latest.entrySet());
            return hasOnlyLostFiles ? LONG_WAIT : SHORT_WAIT;
        }
        boolean mayBeHalfSaved = !latest.keySet().containsAll(before.keySet())
                || latest.entrySet().stream()
                        .anyMatch(file ->
                                file.getValue().isEmpty() && !file.getValue().equals(before.get(file.getKey())));
        return mayBeHalfSaved ? SHORT_WAIT : Duration.ZERO;
    }

    /** Takes what it last saw to be complete, and tells whether that is a change. */
    boolean settle() {
        boolean hasChanged = !latest.equals(settled);
        settled = latest;
        return hasChanged;
    }

    Map<String, FileContent> files() {
        return settled;
    }

    /** After a clean, a build copies resources some time before it compiles. */
    private boolean isCleaned(Map<String, FileContent> now) {
        return (now.isEmpty() && Files.notExists(Path.of(folder.path()))) || (hasClasses(settled) && !hasClasses(now));
    }

    private static boolean hasClasses(Map<String, FileContent> files) {
        return files.keySet().stream().anyMatch(path -> path.endsWith(".class"));
    }
}
