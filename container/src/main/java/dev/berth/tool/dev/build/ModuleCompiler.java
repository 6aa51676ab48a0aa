package dev.berth.tool.dev.build;

import dev.berth.core.config.Log;
import dev.berth.tool.dev.project.BuildFailure;
import dev.berth.tool.dev.project.Project.JavaModule;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Keeps the classes of one module up to date. It compiles the sources that have changed, and then those that use an API
 * which has changed, until none is left. An annotation processor may sum up many sources, so where what it generates is
 * affected, the whole module is compiled.
 */
final class ModuleCompiler implements Closeable {
    private final JavaModule module;
    private final Charset charset;
    private final Path classes;
    private final WarmCompiler javac;
    private final List<ModuleCompiler> dependents = new ArrayList<>();
    private final Map<Path, CompiledSource> compiled = new HashMap<>();

    /** These stay stale while they have errors. */
    private final Set<Path> stale = new HashSet<>();

    private CompiledSource generated = CompiledSource.NONE;
    private boolean allAreStale;

    /** @param classFolders where the classes of earlier modules are, by their ids */
    ModuleCompiler(JavaModule module, Path folder, Map<String, Path> classFolders) throws IOException, BuildFailure {
        this.module = module;
        charset = Charset.forName(module.encoding());
        classes = Files.createDirectories(folder.resolve("classes"));
        javac = new WarmCompiler(module, classes, classFolders, folder.resolve("output"));
    }

    Path classes() {
        return classes;
    }

    void addDependent(ModuleCompiler later) {
        dependents.add(later);
    }

    void update(Map<Path, FileContent> sources) throws IOException, BuildFailure {
        for (Path path : List.copyOf(compiled.keySet())) {
            if (!sources.containsKey(path)) {
                CompiledSource deleted = Objects.requireNonNull(compiled.remove(path));
                deleteOutput(deleted);
                markUsersStale(new ApiChange().add(deleted, CompiledSource.NONE), Set.of());
            }
        }
        stale.retainAll(sources.keySet());
        sources.forEach((path, content) -> {
            if (!content.equals(lastCompiled(path).source())) {
                stale.add(path);
                if (new String(content.bytes(), charset).contains("\ufffd")) {
                    Log.warn(path + " is not in " + charset
                            + ", the project's encoding, so some of its letters are lost");
                }
            }
        });
        while (allAreStale || !stale.isEmpty()) {
            Map<Path, FileContent> batch = new TreeMap<>(sources);
            if (!allAreStale) {
                batch.keySet().retainAll(stale);
            }
            compile(batch, batch.size() == sources.size());
        }
    }

    void markAllStale() {
        allAreStale = true;
    }

    void addOutputTo(Map<String, FileContent> files) {
        if (module.target() != null) {
            Stream.concat(Stream.of(generated), compiled.values().stream())
                    .forEach(each ->
                            each.output().forEach((path, content) -> files.put(module.target() + path, content)));
        }
    }

    void rehearse() throws IOException {
        List<Path> paths = List.copyOf(compiled.keySet());
        if (!paths.isEmpty() && stale.isEmpty() && !allAreStale) {
            Path path = paths.get(ThreadLocalRandom.current().nextInt(paths.size()));
            var unused = javac.compile(Map.of(path, lastCompiled(path).source()));
        }
    }

    @Override
    public void close() throws IOException {
        javac.close();
    }

    private void compile(Map<Path, FileContent> batch, boolean isWholeModule) throws IOException, BuildFailure {
        stale.addAll(batch.keySet());
        // A class that a source no longer declares must not be found on the class path.
        for (Path path : batch.keySet()) {
            deleteOutput(lastCompiled(path));
        }
        if (isWholeModule) {
            allAreStale = true;
            deleteOutput(generated);
        }
        WarmCompiler.Output output = javac.compile(batch);
        if (!isWholeModule && reachesBeyond(batch.keySet(), output)) {
            allAreStale = true;
            return;
        }
        if (output.errors() != null) {
            if (!isWholeModule && addUsersOfEdited(batch)) {
                return;
            }
            throw new BuildFailure(output.errors());
        }
        ApiChange change = new ApiChange();
        for (Map.Entry<Path, FileContent> source : batch.entrySet()) {
            CompiledSource now = CompiledSource.of(
                    source.getValue(), charset, output.bySource().getOrDefault(source.getKey(), Map.of()));
            change.add(lastCompiled(source.getKey()), now);
            compiled.put(source.getKey(), now);
            writeOutput(now);
        }
        if (isWholeModule) {
            CompiledSource now = CompiledSource.ofGenerated(output.generated());
            change.add(generated, now);
            generated = now;
            writeOutput(now);
        }
        markUsersStale(change, batch.keySet());
        stale.removeAll(batch.keySet());
        allAreStale &= !isWholeModule;
    }

    /** Whether processors have made something new, or a source declares a class that one outside the batch has. */
    private boolean reachesBeyond(Set<Path> batch, WarmCompiler.Output output) {
        Set<String> made = new HashSet<>();
        output.bySource().values().forEach(files -> made.addAll(files.keySet()));
        return !generated.output().entrySet().containsAll(output.generated().entrySet())
                || compiled.entrySet().stream()
                        .anyMatch(other -> !batch.contains(other.getKey())
                                && !Collections.disjoint(
                                        made, other.getValue().output().keySet()));
    }

    /**
     * One edited source may reach another through a class that is out of date, and so get an error that a whole build
     * would not have. Returns whether that makes the batch larger.
     */
    private boolean addUsersOfEdited(Map<Path, FileContent> batch) {
        List<CompiledSource> edited = batch.keySet().stream()
                .filter(path -> compiled.containsKey(path)
                        && !lastCompiled(path).source().equals(batch.get(path)))
                .map(this::lastCompiled)
                .toList();
        if (edited.size() > 1) {
            edited.forEach(source -> markUsersStale(new ApiChange().add(source, CompiledSource.NONE), Set.of()));
        }
        return allAreStale || stale.size() > batch.size();
    }

    private CompiledSource lastCompiled(Path source) {
        return compiled.getOrDefault(source, CompiledSource.NONE);
    }

    /** A class inherits the change of its supertype's API, whichever module that is in. */
    private void markUsersStale(ApiChange change, Set<Path> justCompiled) {
        if (change.types.isEmpty()) {
            return;
        }
        for (ModuleCompiler each :
                Stream.concat(Stream.of(this), dependents.stream()).toList()) {
            each.addSubtypesTo(change);
            each.compiled.forEach((path, source) -> {
                if (!justCompiled.contains(path) && change.affects(source)) {
                    each.stale.add(path);
                }
            });
            each.allAreStale |= change.isUsedBy(each.generated);
        }
    }

    private void addSubtypesTo(ApiChange change) {
        boolean hasAdded;
        do {
            hasAdded = change.addSubtypes(generated);
            for (CompiledSource source : compiled.values()) {
                hasAdded |= change.addSubtypes(source);
            }
        } while (hasAdded);
    }

    private void deleteOutput(CompiledSource source) throws IOException {
        for (String path : source.output().keySet()) {
            Files.deleteIfExists(classes.resolve(path));
        }
    }

    private void writeOutput(CompiledSource source) throws IOException {
        for (Map.Entry<String, FileContent> file : source.output().entrySet()) {
            FileUtils.writeByteArrayToFile(
                    classes.resolve(file.getKey()).toFile(), file.getValue().bytes());
        }
    }
}
