package dev.berth.tool.dev.project;

import dev.berth.tool.dev.project.Project.Folder;
import dev.berth.tool.dev.project.Project.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The layout of a project that another tool builds, as the flags give it. */
public record NamedFolders(Path project, List<Path> web, List<Path> classes, List<Path> libs)
        implements Project.Finder {

    @Override
    public Project find() throws BuildFailure {
        List<Folder> folders = new ArrayList<>();
        for (Path lib : libs) {
            folders.add(
                    Files.isDirectory(lib)
                            ? new Folder(existing(lib), Project.LIB, Kind.OUTPUT, List.of("*.jar"), List.of(), null)
                            : Folder.of(existing(lib), Project.LIB + lib.getFileName(), Kind.OUTPUT));
        }
        for (Path folder : web) {
            folders.add(Folder.of(existingFolder(folder), "", Kind.SOURCE));
        }
        for (Path folder : classes) {
            folders.add(Folder.of(existingFolder(folder), Project.CLASSES, Kind.OUTPUT));
        }
        List<String> sourceRoots = Stream.concat(
                        Stream.of("src/main/java", "src/main/kotlin", "src/main/groovy", "src")
                                .map(project::resolve),
                        web.stream())
                .map(root -> root.toAbsolutePath().toString())
                .toList();
        return new Project(
                String.valueOf(project.getFileName()), List.of(), folders, List.of(), sourceRoots, List.of());
    }

    private static String existingFolder(Path path) throws BuildFailure {
        if (Files.isRegularFile(path)) {
            throw new BuildFailure(path + " is not a folder.", "Name a jar with --lib.");
        }
        return existing(path);
    }

    private static String existing(Path path) throws BuildFailure {
        if (!Files.exists(path)) {
            throw new BuildFailure(path + " does not exist.", "Check the name, or build the project once.");
        }
        return path.toAbsolutePath().toString();
    }
}
