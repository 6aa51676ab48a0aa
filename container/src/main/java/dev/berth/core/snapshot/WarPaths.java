package dev.berth.core.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.config.AppName;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Sha256;
import dev.berth.core.config.Words;
import dev.berth.core.watch.FileNames;
import java.nio.charset.Charset;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;

/** Gives each entry of an archive its path within the app, whichever tool packed it and from wherever. */
record WarPaths(String war, List<String> notes) {
    private static final String EMPTY = Sha256.of(new byte[0]);

    Map<String, ZipArchiveEntry> of(List<ZipArchiveEntry> entries) throws Refusal {
        Map<String, ZipArchiveEntry> paths = new LinkedHashMap<>();
        for (ZipArchiveEntry entry : entries) {
            String path = pathOf(entry);
            if (entry.isUnixSymlink()) {
                notes.add(path + " is left out, since it is a link inside an archive.");
            } else if (!path.isEmpty()) {
                ZipArchiveEntry earlier = paths.put(path, entry);
                if (earlier != null && earlier.getCrc() != entry.getCrc()) {
                    notes.add(war + " holds " + path + " twice with different content, and the later one is used.");
                }
            }
        }
        String appRoot = appRoot(paths.keySet());
        return appRoot.isEmpty() ? paths : below(appRoot, paths);
    }

    /** Adds the folders that the archive only implies. One very deep name can imply more than the heap holds. */
    NavigableMap<String, String> withFolders(NavigableMap<String, String> files, DropLimits limits) throws Refusal {
        long budget = 200L * limits.entries();
        for (String path : List.copyOf(files.keySet())) {
            for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
                String name = path.substring(0, slash);
                // Some tools write a folder as an empty file.
                if (!files.remove(name, EMPTY) && files.containsKey(name)) {
                    throw new Refusal(war + " holds " + name + " both as a file and as a folder.", "Pack it again.");
                }
                budget -= files.put(name + "/", Snapshot.FOLDER) == null ? Math.max(200, slash) : 0;
                if (budget < 0) {
                    throw limits.tooMany(war);
                }
            }
        }
        return files;
    }

    /** Empty for an entry that is no part of the app. */
    private String pathOf(ZipArchiveEntry entry) throws Refusal {
        String name = nameOf(entry).replace('\\', '/');
        List<String> segments = new ArrayList<>();
        for (String segment : name.split("/", -1)) {
            if (segment.equals("..") || (name.startsWith("/") && name.length() > 1) || name.startsWith(":/", 1)) {
                throw new Refusal(
                        "The entry " + name + " of " + war + " escapes the app's root.",
                        "Pack the WAR from inside the app's folder, and distrust this one.");
            }
            if (!segment.isEmpty() && !segment.equals(".")) {
                segments.add(segment);
            }
        }
        if (segments.isEmpty() || segments.stream().anyMatch(FileNames::isSystemFile)) {
            return "";
        }
        if (!FileNames.canEncode(name)) {
            throw new Refusal(FileNames.cannotEncode(name));
        }
        return String.join("/", segments) + (name.endsWith("/") ? "/" : "");
    }

    /** Where an archive declares no encoding, macOS wrote decomposed UTF-8, and Windows its OEM code page. */
    private static String nameOf(ZipArchiveEntry entry) {
        String name = entry.getName();
        if (entry.getNameSource() == ZipArchiveEntry.NameSource.NAME) {
            name = new String(entry.getRawName(), UTF_8);
            if (name.indexOf('\ufffd') >= 0) {
                name = new String(entry.getRawName(), Charset.forName("IBM850"));
            }
        }
        return name.chars().allMatch(c -> c < 0x80) ? name : Normalizer.normalize(name, Normalizer.Form.NFC);
    }

    /** The folder of the archive that is the app's root. */
    private String appRoot(Set<String> paths) throws Refusal {
        TreeSet<String> roots = new TreeSet<>();
        for (String path : paths) {
            if (path.startsWith("WEB-INF/") || FileNames.INDEX_PAGES.contains(path)) {
                return "";
            }
            int at = path.indexOf("/WEB-INF/");
            if (at > 0 && !path.startsWith("BOOT-INF/")) {
                roots.add(path.substring(0, at + 1));
            }
        }
        if (roots.isEmpty()) {
            return wrapperFolder(paths);
        }
        if (!roots.last().startsWith(roots.first())) {
            throw new Refusal(
                    war + " holds more than one app, in " + roots.first() + " and in " + roots.last() + ".",
                    "Pack each from inside its own folder.");
        }
        return roots.first();
    }

    /** Without WEB-INF/, a sole top folder counts as the root only if it is named after the WAR: shop/ in shop.war. */
    private String wrapperFolder(Set<String> paths) {
        String first = paths.stream().findFirst().orElse("");
        String folder = first.substring(0, first.indexOf('/') + 1);
        if (folder.isEmpty() || !paths.stream().allMatch(path -> path.startsWith(folder))) {
            return "";
        }
        if (folder.equals(AppName.ofFile(war) + "/")) {
            return folder;
        }
        notes.add("All of " + war + " lies in " + folder + ", which is therefore part of each URL."
                + " If that is the app's root, pack the WAR from inside it.");
        return "";
    }

    private Map<String, ZipArchiveEntry> below(String appRoot, Map<String, ZipArchiveEntry> paths) {
        Map<String, ZipArchiveEntry> below = new LinkedHashMap<>();
        paths.forEach((path, entry) -> {
            if (path.startsWith(appRoot) && !path.equals(appRoot)) {
                below.put(path.substring(appRoot.length()), entry);
            }
        });
        long outside = paths.keySet().stream()
                .filter(path -> !path.startsWith(appRoot) && !AppLayout.isFolder(path))
                .count();
        notes.add(war + " was packed from a parent folder, so " + appRoot + " is taken as the app's root"
                + (outside == 0 ? "." : ", without the " + Words.count(outside, "file") + " outside it."));
        return below;
    }
}
