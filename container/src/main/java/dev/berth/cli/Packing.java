package dev.berth.cli;

import dev.berth.problem.Refusal;
import dev.berth.problem.Words;
import dev.berth.watch.Listing;
import dev.berth.watch.Names;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeSet;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Makes a WAR of exactly those files of a directory that it would have as a drop. */
final class Packing {
    private Packing() {}

    static void pack(Path directory, Path war) throws Refusal, IOException {
        if (!Files.isDirectory(directory.resolve("WEB-INF"))
                && Names.INDEX_PAGES.stream().noneMatch(name -> Files.exists(directory.resolve(name)))) {
            throw new Refusal(
                    directory + " has neither WEB-INF/ nor an index page.", "Name the app's own folder or its WAR.");
        }
        Listing listing = Listing.of(directory, false);
        if (listing.problem().isPresent()) {
            throw new Refusal(listing.problem().get());
        }
        // The advice in a note is about a setting for drops, which this command does not read.
        listing.notes().forEach(note -> System.err.println(Words.plain(note.replaceFirst(" To copy and .*", ""))));
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(war)))) {
            zip.setLevel(Deflater.BEST_SPEED);
            for (String name : new TreeSet<>(listing.entries().keySet()).tailSet("", false)) {
                Path file = directory.resolve(name);
                zip.putNextEntry(new ZipEntry(name).setLastModifiedTime(Files.getLastModifiedTime(file)));
                if (!name.endsWith("/")) {
                    Files.copy(file, zip);
                }
            }
        }
    }
}
