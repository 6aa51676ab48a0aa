package dev.berth.tool.cli;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.SettingsFile;
import dev.berth.core.config.Words;
import dev.berth.core.watch.FileNames;
import dev.berth.core.watch.Listing;
import dev.berth.core.watch.WatchSettings;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeSet;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Packs a directory into a WAR, with exactly the files that Berth would use if the directory were in deploy/. */
final class WarPacker {
    private WarPacker() {}

    static void pack(Path source, Path appSettings, Path war) throws Refusal, IOException {
        // Resolve a symbolic link once, so that switching it during packing cannot mix the files of two releases.
        Path directory = source.toRealPath();
        if (!Files.isDirectory(directory.resolve("WEB-INF"))
                && FileNames.INDEX_PAGES.stream().noneMatch(name -> Files.exists(directory.resolve(name)))) {
            throw new Refusal(
                    directory + " has neither WEB-INF/ nor an index page.", "Name the app's own folder or its WAR.");
        }
        // Only this key is read, since the others may name variables that only the server has.
        String followLinks = SettingsFile.read(appSettings).get(WatchSettings.FOLLOW_LINKS.key());
        Listing listing = Listing.of(directory, Boolean.parseBoolean(followLinks));
        if (listing.problem().isPresent()) {
            throw new Refusal(listing.problem().get());
        }
        listing.notes().forEach(note -> System.err.println(Words.plain(note)));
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
