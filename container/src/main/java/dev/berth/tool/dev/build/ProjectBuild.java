package dev.berth.tool.dev.build;

import dev.berth.core.watch.Folders;
import dev.berth.tool.dev.project.BuildFailure;
import dev.berth.tool.dev.project.Project;
import dev.berth.tool.dev.project.Project.Folder;
import dev.berth.tool.dev.project.Project.JavaModule;
import dev.berth.tool.dev.project.Project.Kind;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A project's files, followed and compiled for as long as its layout stays the same. One thread uses it. */
public final class ProjectBuild implements Closeable {
    private static final long MILLIS_BETWEEN_LOOKS = 25;

    /** A file may never stop changing. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    private final List<FollowedFolder> all = new ArrayList<>();
    private final List<FollowedFolder> buildFiles;
    private final List<FollowedFolder> copied;
    private final Map<ModuleCompiler, List<FollowedFolder>> compilers = new LinkedHashMap<>();
    private final Map<String, FileContent> generated = new HashMap<>();
    private final Path scratch;
    private boolean layoutIsStale;

    /** @param scratch a folder for the compiled classes, which nothing else uses */
    public ProjectBuild(Project project, Path scratch) throws IOException, BuildFailure {
        this.scratch = scratch;
        buildFiles = follow(project.buildFiles().stream()
                .map(file -> Folder.of(file, "", Kind.SOURCE))
                .toList());
        copied = follow(project.folders());
        for (FollowedFolder each : copied) {
            // A build leaves its copies of resources among the generated files. They must go with their sources.
            if (each.folder.kind() == Kind.GENERATED) {
                generated.putAll(each.files());
            } else {
                generated.keySet().removeAll(each.files().keySet());
            }
        }
        Map<String, Path> classFolders = new HashMap<>();
        for (JavaModule module : project.modules()) {
            Path folder = scratch.resolve(String.valueOf(compilers.size()));
            ModuleCompiler compiler = new ModuleCompiler(module, folder, classFolders);
            compilers.keySet().forEach(earlier -> earlier.addDependent(compiler));
            compilers.put(compiler, follow(module.sources()));
            classFolders.put(module.id(), compiler.classes());
        }
    }

    /** Whether any file has changed since the last call. It waits for a save or a build that seems to be under way. */
    public boolean awaitChanges() throws IOException, InterruptedException {
        long began = System.nanoTime();
        long quietAt = began;
        while (true) {
            List<Duration> waits = new ArrayList<>();
            for (FollowedFolder folder : all) {
                Optional.ofNullable(folder.look()).ifPresent(waits::add);
            }
            if (!waits.isEmpty()) {
                quietAt = System.nanoTime() + Collections.max(waits).toNanos();
            }
            if (System.nanoTime() - quietAt >= 0 || System.nanoTime() - began > LONGEST_WAIT.toNanos()) {
                return settle();
            }
            Thread.sleep(MILLIS_BETWEEN_LOOKS);
        }
    }

    /** Whether a pom has changed, or something else from which the layout follows. */
    public boolean layoutIsStale() {
        return layoutIsStale;
    }

    /** Whether one of those has changed once more, as while Maven was reading it. */
    public boolean buildFilesChange() throws IOException {
        boolean hasChanged = false;
        for (FollowedFolder file : buildFiles) {
            hasChanged |= file.look() != null;
        }
        return hasChanged;
    }

    /** Compiles what has changed, and returns the app's files by their paths. */
    public Map<String, FileContent> files() throws IOException, BuildFailure {
        Map<String, FileContent> files = new HashMap<>(generated);
        copied.stream()
                .filter(each -> each.folder.kind() != Kind.GENERATED)
                .forEach(each -> files.putAll(each.files()));
        for (Map.Entry<ModuleCompiler, List<FollowedFolder>> module : compilers.entrySet()) {
            Map<Path, FileContent> sources = new HashMap<>();
            for (FollowedFolder root : module.getValue()) {
                root.files().forEach((path, content) -> sources.put(Path.of(root.folder.path(), path), content));
            }
            module.getKey().update(sources);
            module.getKey().addOutputTo(files);
        }
        return files;
    }

    /** Has the next call of {@link #files} compile everything. */
    public void markAllStale() {
        compilers.keySet().forEach(ModuleCompiler::markAllStale);
    }

    /** Compiles one source and drops the result, which warms the JVM up for the first edits. */
    public void rehearse() throws IOException {
        for (ModuleCompiler compiler : compilers.keySet()) {
            compiler.rehearse();
        }
    }

    @Override
    public void close() throws IOException {
        for (ModuleCompiler compiler : compilers.keySet()) {
            compiler.close();
        }
        Folders.delete(scratch);
    }

    private boolean settle() {
        boolean hasChanged = false;
        for (FollowedFolder folder : all) {
            if (folder.settle()) {
                hasChanged = true;
                layoutIsStale |= buildFiles.contains(folder);
            }
        }
        return hasChanged;
    }

    private List<FollowedFolder> follow(List<Folder> folders) throws IOException {
        List<FollowedFolder> followed = new ArrayList<>();
        for (Folder folder : folders) {
            followed.add(new FollowedFolder(folder));
        }
        all.addAll(followed);
        return followed;
    }
}
