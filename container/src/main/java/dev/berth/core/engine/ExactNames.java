package dev.berth.core.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Tells a file's own name from an alias for it, such as a symbolic link or {@code /ADMIN/page.Jsp} on a file system that
 * ignores case. Constraints and mappings match names as text, so they would not apply to an alias.
 */
final class ExactNames {
    private final Path root;
    private final boolean ignoresCase;

    /** The root must be a real path. */
    ExactNames(Path root) {
        this.root = root;
        this.ignoresCase = ignoresCase(root);
    }

    /** @param real the file's {@link Path#toRealPath real path} */
    boolean isExact(Path file, Path real) {
        // As text, since some file systems compare paths without regard to case.
        return real.toString().equals(file.toString()) && (!ignoresCase || isListed(file));
    }

    /** On Linux a real path keeps the spelling that was asked for, so only the folders' listings show the true one. */
    private boolean isListed(Path file) {
        for (Path step = file; step.startsWith(root) && !step.equals(root); ) {
            Path folder = Objects.requireNonNull(step.getParent());
            if (!namesIn(folder).contains(step.getFileName().toString())) {
                return false;
            }
            step = folder;
        }
        return true;
    }

    /** Whether a name in the folder is also found in another case. Where no name can show that, it is assumed. */
    private static boolean ignoresCase(Path folder) {
        List<String> names = namesIn(folder);
        for (String name : names) {
            for (String other : List.of(name.toLowerCase(Locale.ROOT), name.toUpperCase(Locale.ROOT))) {
                if (name.matches("[\\w.-]+") && !names.contains(other)) {
                    return Files.exists(folder.resolve(other));
                }
            }
        }
        return true;
    }

    private static List<String> namesIn(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).toList();
        } catch (IOException unreadable) {
            return List.of();
        }
    }
}
