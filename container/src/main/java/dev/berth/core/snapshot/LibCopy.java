package dev.berth.core.snapshot;

import dev.berth.core.config.Log;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Sha256;
import dev.berth.core.watch.FileNames;
import dev.berth.core.watch.Folders;
import dev.berth.core.watch.Listing;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A private copy of the jars and loose files in {@code lib/}, which stays whole while the originals are replaced. */
public final class LibCopy implements AutoCloseable {
    private final Path folder;
    private final NavigableMap<String, String> digests = new TreeMap<>();

    LibCopy(Path folder) {
        this.folder = folder;
    }

    /** The same for equal names and content. */
    public String id() {
        return AppSnapshots.idOf(digests);
    }

    /** In name order. */
    public List<Path> jars() {
        return digests.keySet().stream()
                .filter(LibCopy::isJar)
                .map(folder::resolve)
                .toList();
    }

    /** The folder comes before the jars, as on Tomcat, where it has loose files. */
    public List<Path> classPath() {
        List<Path> entries = new ArrayList<>(jars());
        if (entries.size() < digests.size()) {
            entries.add(0, folder);
        }
        return entries;
    }

    /** Deletes the copy. */
    @Override
    public void close() {
        Folders.discard(folder);
    }

    /** Copies each jar that is whole, and returns what is wrong with the others. */
    List<Problem> copy(Path lib) {
        Listing listing = Listing.ofLib(lib);
        List<Problem> problems = new ArrayList<>(listing.problem().stream().toList());
        for (String name : listing.entries().keySet()) {
            try {
                copy(lib, name);
            } catch (IOException e) {
                problems.add(SnapshotStore.failure("lib/" + name, e).problem());
            } catch (Refusal refusal) {
                problems.add(refusal.problem());
            }
        }
        return problems;
    }

    private void copy(Path lib, String name) throws IOException, Refusal {
        if (!FileNames.canEncode(name)) {
            throw new Refusal(FileNames.cannotEncode("lib/" + name));
        }
        Path copy = folder.resolve(name);
        Files.createDirectories(copy.resolveSibling(""));
        String digest;
        try (InputStream in = Files.newInputStream(lib.resolve(name));
                OutputStream out = Files.newOutputStream(copy)) {
            digest = Sha256.whileCopying(in, out);
        }
        if (isJar(name)) {
            DropChecks.checkJar("lib/" + name, copy);
        }
        digests.put(name, digest);
    }

    private static boolean isJar(String name) {
        return FileNames.endsIn(name, List.of(".jar"));
    }

    /** Replaces the target folder with links to these files. A crash leaves it either complete or absent. */
    void keepAs(Path target, Path scratch) {
        try {
            Path links = Files.createDirectories(scratch.resolve("new"));
            for (String name : digests.keySet()) {
                Files.createDirectories(links.resolve(name).resolveSibling(""));
                Files.createLink(links.resolve(name), folder.resolve(name));
            }
            if (Files.exists(target)) {
                Files.move(target, scratch.resolve("old"));
            }
            Files.move(links, target);
        } catch (IOException e) {
            Log.warn("The copy of lib/ could not be kept, so a restart may not find it: " + e);
        }
        Folders.discard(scratch);
    }
}
