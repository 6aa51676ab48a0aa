package dev.berth.feature.claims;

import dev.berth.core.engine.RootChanges;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Notices the first sign that a generation changes the files under its root. Until then, they can be cached unchecked. */
final class RootWrites {
    private final RootChanges changes;
    private final List<Path> rootFolders;

    RootWrites(RootChanges changes, List<Path> rootFolders) {
        this.changes = changes;
        this.rootFolders = rootFolders;
        changes.trackWrites();
    }

    void note(JdkCall call) {
        if (!changes.appMayWrite() && mayWrite(call)) {
            changes.noteWrite();
        }
    }

    private boolean mayWrite(JdkCall call) {
        return switch (call.hook()) {
            case START_PROCESS, LOAD_LIBRARY -> true;
            case OPEN_STREAM, OPEN_RANDOM_ACCESS, OPEN_CHANNEL, COPY_OR_MOVE, RENAME, DELETE ->
                Stream.concat(Stream.ofNullable(call.self()), call.arguments().stream())
                        .filter(each -> each instanceof String || each instanceof File || each instanceof Path)
                        .map(ClaimRecorder::pathOf)
                        .anyMatch(file -> rootFolders.stream().anyMatch(file::startsWith));
            default -> false;
        };
    }
}
